import { Switch } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import type { Permission, Schemas } from "../api/types";
import { FormDialog } from "../ui/FormDialog";
import { holderOf, HolderSelect, nameOfHolder } from "./holders";
import { NO_RULES, PolicyFields, withholds } from "./PolicyFields";
import { RoleSelect } from "./roles";

export type Grant = Schemas["GrantsListAnswer"]["grants"][number];

export interface Sharing {
  /** A dataset's name, or a collection's path. With neither, the workspace. */
  place: { dataset?: string; collection?: string };
  /** The user's permissions there. */
  held: Permission[];
  /** The dataset's columns, if the user may set a policy on it. */
  policyColumns?: string[];
}

interface GrantDialogProps extends Sharing {
  /** The one to change. With none, it makes one. */
  grant?: Grant;
  onClose: () => void;
}

/** A role and its policy go in one request, so the role never holds without the policy. */
export function GrantDialog(props: GrantDialogProps): ReactNode {
  const { place, held, policyColumns, grant, onClose } = props;
  const [holder, setHolder] = useState(grant && holderOf(grant));
  const [role, setRole] = useState(grant?.role ?? "viewer");
  const [isLimited, setLimited] = useState(false);
  const [rules, setRules] = useState(NO_RULES);
  const placeName = place.dataset ?? place.collection;
  return (
    <FormDialog
      title={
        grant
          ? `Change the role of ${nameOfHolder(grant)}`
          : `Share ${placeName ?? "the workspace"}`
      }
      size={policyColumns ? "lg" : "md"}
      action={grant ? "Change role" : isLimited ? "Share with this policy" : "Share"}
      disabled={!holder || (isLimited && !withholds(rules))}
      onClose={onClose}
      onSubmit={() =>
        api.PUT("/grants", { body: { ...place, ...holder, role, ...(isLimited && rules) } })
      }
    >
      {!grant && <HolderSelect value={holder} onChange={setHolder} />}
      <RoleSelect
        heldThere={placeName ? held : undefined}
        allowDeselect={false}
        value={role}
        onChange={(chosen) => setRole(chosen ?? role)}
      />
      {policyColumns && !grant && (
        <>
          <Switch
            label="Limit what they see, with a data policy"
            description={
              isLimited && "It replaces any policy of their own here, and lets them only read."
            }
            checked={isLimited}
            onChange={(event) => setLimited(event.currentTarget.checked)}
          />
          {isLimited && <PolicyFields columns={policyColumns} value={rules} onChange={setRules} />}
        </>
      )}
    </FormDialog>
  );
}

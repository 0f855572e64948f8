import { Checkbox, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client";
import { type Holder, holderOf, HolderSelect, nameOfHolder } from "../../sharing/holders";
import { NO_RULES, PolicyFields, type Rules, withholds } from "../../sharing/PolicyFields";
import type { Policy } from "../../sharing/usePolicies";
import { FormDialog } from "../../ui/FormDialog";

interface PolicyDialogProps {
  name: string;
  columns: string[];
  /** The one to change. With none, it makes one. */
  policy?: Policy;
  /** Those who have one already. */
  taken: Holder[];
  onClose: () => void;
}

export function PolicyDialog(props: PolicyDialogProps): ReactNode {
  const { name, columns, policy, taken, onClose } = props;
  const [holder, setHolder] = useState(policy && holderOf(policy));
  const [{ hide, mask, filter }, setRules] = useState<Rules>(policy ?? NO_RULES);
  const rules = { hide, mask, filter };
  return (
    <FormDialog
      title={policy ? `Policy on ${nameOfHolder(policy)}` : "Add a policy"}
      size="lg"
      action="Save policy"
      disabled={!holder || !withholds(rules)}
      onClose={onClose}
      onSubmit={() =>
        api.PUT("/datasets/{name}/policies", {
          params: { path: { name } },
          body: { ...holder, ...rules },
        })
      }
    >
      {!policy && <HolderSelect value={holder} onChange={setHolder} except={taken} />}
      <PolicyFields columns={columns} value={rules} onChange={setRules} />
    </FormDialog>
  );
}

interface RevealDialogProps {
  name: string;
  policy: Policy;
  onClose: () => void;
}

/** For the columns that are hidden because they came after the policy. */
export function RevealDialog({ name, policy, onClose }: RevealDialogProps): ReactNode {
  const [columns, setColumns] = useState<string[]>([]);
  return (
    <FormDialog
      title={`Show new columns to ${nameOfHolder(policy)}`}
      action="Show columns"
      disabled={columns.length === 0}
      onClose={onClose}
      onSubmit={() =>
        api.POST("/datasets/{name}/policies/reveal", {
          params: { path: { name } },
          body: { ...holderOf(policy), columns },
        })
      }
    >
      <Checkbox.Group
        label="Columns to show in full"
        description="To mask one, or to keep it hidden for good, edit the policy instead."
        value={columns}
        onChange={setColumns}
      >
        <Stack gap="xs" mt="xs">
          {policy.later.map((column) => (
            <Checkbox key={column} value={column} label={column} />
          ))}
        </Stack>
      </Checkbox.Group>
    </FormDialog>
  );
}

import { Anchor, Badge, Button, Group, List, Stack } from "@mantine/core";
import { IconCheck, IconUserPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { answer, api } from "../api/client";
import { useMe } from "../api/me";
import { useCollections } from "../api/queries";
import { RowButton } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { Section } from "../lists/Section";
import { useDialog } from "../lists/useDialog";
import { collectionAddress } from "../ui/addresses";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Loaded } from "../ui/states";
import { type Grant, GrantDialog, type Sharing } from "./GrantDialog";
import { HolderLabel, holderOf, keyOfHolder, nameOfHolder } from "./holders";
import { PERMISSION_WORDS } from "./roles";
import { usePolicies } from "./usePolicies";

/** Where a grant was made, as a link if the user could change it there. */
function Origin({ grant }: { grant: Grant }): ReactNode {
  const me = useMe();
  const collection = useCollections().data?.find(({ path }) => path === grant.collection);
  if (!grant.inherited) return "Here";
  const [label, held, address] =
    grant.on === "workspace"
      ? ["the workspace", me.permissions, "/sharing"]
      : [
          grant.collection ?? "a collection above",
          collection?.permissions,
          `${collectionAddress(collection?.id)}/sharing`,
        ];
  if (!held?.includes("share")) return `Inherited from ${label}`;
  return (
    <>
      Inherited from{" "}
      <Anchor component={Link} to={address} underline="always" inherit>
        {label}
      </Anchor>
    </>
  );
}

function Grants(sharing: Sharing): ReactNode {
  const { place } = sharing;
  const { dialog, show, close } = useDialog();
  const query = useQuery({
    queryKey: ["grants", place],
    queryFn: () => answer(api.GET("/grants", { params: { query: place } })),
  });
  const policies = usePolicies(sharing.policyColumns && place.dataset).data ?? [];
  const limited = new Set(policies.map(keyOfHolder));
  const edit = (grant?: Grant): void =>
    show(<GrantDialog {...sharing} grant={grant} onClose={close} />);
  const revoke = (grant: Grant): void =>
    show(
      <ConfirmDialog
        title={`Take the role from ${nameOfHolder(grant)}?`}
        action="Remove role"
        danger
        onClose={close}
        onSubmit={() =>
          api.DELETE("/grants", { params: { query: { ...place, ...holderOf(grant) } } })
        }
      >
        They lose the role {grant.role} here. They keep any role that they inherit or have through a
        group, and any data policy stays.
      </ConfirmDialog>,
    );
  return (
    <Section
      title="Who has access"
      description="Roles add up, and pass down from the workspace through collections to datasets."
      action={
        <Button
          size="xs"
          leftSection={<IconUserPlus size={15} aria-hidden />}
          onClick={() => edit()}
        >
          Share
        </Button>
      }
    >
      <Loaded query={query}>
        {({ grants }) => (
          <ListTable
            label="Who has access"
            items={grants.map((grant, position) => ({ ...grant, position }))}
            keyOf={(grant) => (grant.inherited ? grant.position : keyOfHolder(grant))}
            columns={{
              Who: (grant) => <HolderLabel holder={grant} />,
              Role: (grant) => (
                <Group gap={6}>
                  {grant.role}
                  {limited.has(keyOfHolder(grant)) && (
                    <Badge color="gray">With a data policy</Badge>
                  )}
                </Group>
              ),
              Granted: (grant) => <Origin grant={grant} />,
            }}
            actions={(grant) =>
              !grant.inherited && (
                <>
                  <RowButton onClick={() => edit(grant)}>Change role</RowButton>
                  <RowButton onClick={() => revoke(grant)}>Remove</RowButton>
                </>
              )
            }
          />
        )}
      </Loaded>
      {dialog}
    </Section>
  );
}

/** The grants on a dataset, a collection or the workspace, and what the user may do there. */
export function SharingPanel(sharing: Sharing): ReactNode {
  const { held, place } = sharing;
  const mayShare = held.includes("share");
  const isWorkspace = !place.dataset && !place.collection;
  const meaningful = held.filter(
    (permission) => isWorkspace || (permission !== "administer" && permission !== "own"),
  );
  return (
    <Stack gap="xl">
      {mayShare && <Grants {...sharing} />}
      <Section
        title="What you may do here"
        description={
          mayShare ? undefined : "You need the share permission to see or change who has access."
        }
      >
        <List
          size="sm"
          center
          icon={<IconCheck size={15} display="block" aria-hidden />}
          spacing={4}
          style={{ columns: "18rem 3" }}
        >
          {meaningful.map((permission) => (
            <List.Item key={permission}>{PERMISSION_WORDS[permission]}</List.Item>
          ))}
        </List>
      </Section>
    </Stack>
  );
}

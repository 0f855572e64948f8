import { Alert, Button, Code, Group, Stack, Text } from "@mantine/core";
import { IconFiles, IconLock, IconPlus, IconShieldLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api } from "../../api/client";
import type { Dataset } from "../../api/types";
import { TagMasks } from "../../catalog/tags/TagMasks";
import { RowButton } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { useDialog } from "../../lists/useDialog";
import { HolderLabel, holderOf, keyOfHolder, nameOfHolder } from "../../sharing/holders";
import { TREATMENTS, treatedColumns } from "../../sharing/PolicyFields";
import { type Policy, usePolicies, usePolicyColumns } from "../../sharing/usePolicies";
import { ConfirmDialog } from "../../ui/ConfirmDialog";
import { counted } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { holdsRows } from "../kinds";
import { PolicyDialog, RevealDialog } from "./policyDialogs";
import { UserPreview } from "./UserPreview";

const MOST_NAMES = 8;

function listSome(names: string[]): string {
  const others = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

function ColumnRules({ policy }: { policy: Policy }): ReactNode {
  const lines = TREATMENTS.flatMap(({ id, label }) => {
    const columns = treatedColumns(policy, id);
    return columns.length > 0 ? [`${label}: ${listSome(columns)}`] : [];
  });
  if (lines.length === 0) return "All";
  return lines.map((line) => <div key={line}>{line}</div>);
}

function Policies({ name, columns }: { name: string; columns: string[] }): ReactNode {
  const path = { name };
  const { dialog, show, close } = useDialog();
  const query = usePolicies(name);
  const edit = (policy?: Policy): void =>
    show(
      <PolicyDialog
        name={name}
        columns={columns}
        policy={policy}
        taken={query.data ?? []}
        onClose={close}
      />,
    );
  const lift = (policy: Policy): void =>
    show(
      <ConfirmDialog
        title={`Lift the policy on ${nameOfHolder(policy)}?`}
        action="Lift policy"
        danger
        onClose={close}
        onSubmit={() =>
          api.DELETE("/datasets/{name}/policies", { params: { path, query: holderOf(policy) } })
        }
      >
        They will see every row and column of {name}, in every version, unless another policy
        applies to them.
      </ConfirmDialog>,
    );
  const table = (policies: Policy[]): ReactNode => (
    <ListTable
      label="Policies"
      items={policies}
      keyOf={keyOfHolder}
      columns={{
        For: (policy) => <HolderLabel holder={policy} />,
        Columns: (policy) => (
          <>
            <ColumnRules policy={policy} />
            {policy.later.length > 0 && (
              <Alert color="yellow" role="note" px="xs" py={6} mt={4}>
                <Group gap="xs" justify="space-between">
                  <div>
                    {listSome(policy.later)}
                    <Text size="xs">Added later, so hidden until you show it.</Text>
                  </div>
                  <RowButton
                    onClick={() =>
                      show(<RevealDialog name={name} policy={policy} onClose={close} />)
                    }
                  >
                    Review {counted(policy.later.length, "new column")}
                  </RowButton>
                </Group>
              </Alert>
            )}
          </>
        ),
        Rows: ({ filter }) => (filter ? <Code>{filter}</Code> : "All"),
      }}
      actions={(policy) => (
        <>
          <RowButton onClick={() => edit(policy)}>Edit</RowButton>
          <RowButton onClick={() => lift(policy)}>Lift</RowButton>
        </>
      )}
    />
  );
  return (
    <Section
      title="Policies"
      description="A policy holds in every query, version and export, and those under it can only read. Where several apply, all do."
      action={
        <Button size="xs" leftSection={<IconPlus size={15} aria-hidden />} onClick={() => edit()}>
          Add policy
        </Button>
      }
    >
      <Loaded query={query}>
        {(policies) =>
          policies.length > 0 ? (
            table(policies)
          ) : (
            <Empty title="No policies" icon={IconShieldLock}>
              Everyone who can read {name} sees all of its rows and columns.
            </Empty>
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}

/** For a source, a virtual folder or a linked dataset, whose policies hold for all that is in it. */
export function InPlacePolicies({ name }: { name: string }): ReactNode {
  return (
    <Stack gap="xl">
      <Loaded query={usePolicyColumns(name)}>
        {(columns) => <Policies name={name} columns={columns} />}
      </Loaded>
      <TagMasks />
    </Stack>
  );
}

export function PolicyTab({ dataset }: { dataset: Dataset }): ReactNode {
  if (!holdsRows(dataset)) {
    return (
      <Empty title="Files take no policy" icon={IconFiles}>
        A policy limits rows and columns. To limit who sees these files, use Sharing and
        permissions.
      </Empty>
    );
  }
  if (!dataset.permissions.includes("restrict")) {
    const title = dataset.restricted
      ? "A data policy limits what you see of this dataset"
      : "No policy limits what you see of this dataset";
    return (
      <Empty title={title} icon={IconLock}>
        You need the restrict permission to see or change its policies.
      </Empty>
    );
  }
  if (!dataset.structure) {
    return <Empty title="No structure yet">A policy can be added once one is approved.</Empty>;
  }
  return (
    <Stack gap="xl">
      <Policies name={dataset.name} columns={dataset.structure.columns.map(({ name }) => name)} />
      <TagMasks />
      <UserPreview name={dataset.name} />
    </Stack>
  );
}

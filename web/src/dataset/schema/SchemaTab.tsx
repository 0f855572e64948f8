import { Stack, Text } from "@mantine/core";
import { IconFiles } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Dataset } from "../../api/types";
import { PathsPanel } from "../../feeds/Paths";
import { Rejection } from "../../structure/LatestProposal";
import { StructureView } from "../../structure/StructureView";
import { useProposals, WaitingProposal } from "../../structure/WaitingProposal";
import { Empty, Loaded } from "../../ui/states";
import { isTable } from "../kinds";
import { SchemaForm } from "./SchemaForm";

function ReadOnlySchema({ dataset, reason }: { dataset: Dataset; reason: string }): ReactNode {
  if (!dataset.structure) {
    return <Empty title="No structure yet">It takes no data until one is approved.</Empty>;
  }
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        {reason}
      </Text>
      <StructureView structure={dataset.structure} />
    </Stack>
  );
}

function ProposersSchema({ dataset }: { dataset: Dataset }): ReactNode {
  return (
    <Loaded query={useProposals(dataset.name)}>
      {([latest]) =>
        latest?.state === "waiting" ? (
          <Stack>
            <WaitingProposal key={latest.number} proposal={latest} held={dataset.permissions} />
            <ReadOnlySchema
              dataset={dataset}
              reason="This is the structure today. It can be edited again once the proposal is decided."
            />
          </Stack>
        ) : (
          <Stack>
            <Rejection proposal={latest} />
            <SchemaForm key={dataset.id} dataset={dataset} />
          </Stack>
        )
      }
    </Loaded>
  );
}

export function SchemaTab({ dataset }: { dataset: Dataset }): ReactNode {
  if (dataset.kind === "derived") {
    return <ReadOnlySchema dataset={dataset} reason="Its query gives its columns." />;
  }
  if (!isTable(dataset)) {
    return (
      <Empty title="Files have no schema" icon={IconFiles}>
        This dataset holds files of any kind, so it has no columns, key or checks.
      </Empty>
    );
  }
  const reason = dataset.restricted
    ? "A data policy limits what you see of this dataset, so you cannot change its structure."
    : "You need the propose permission to change this structure.";
  return (
    <Stack>
      <PathsPanel dataset={dataset} />
      {dataset.permissions.includes("propose") ? (
        <ProposersSchema dataset={dataset} />
      ) : (
        <ReadOnlySchema dataset={dataset} reason={reason} />
      )}
    </Stack>
  );
}

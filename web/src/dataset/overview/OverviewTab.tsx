import { Group, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Dataset } from "../../api/types";
import { FeedPanels } from "../../feeds/FeedPanels";
import { BuildPanel } from "../../models/derived/BuildPanel";
import { FreshnessBadge } from "../../ui/badges";
import { counted, formatBytes } from "../../ui/format";
import { Time } from "../../ui/Time";
import { holdsRows } from "../kinds";
import { About } from "./About";
import { ColumnProfiles } from "./ColumnProfiles";
import { Fact, Facts, IdFact, Panel } from "./Panel";
import { Snippets } from "./Snippets";

function sizeOf({ kind, rows, structure, bytes, restricted }: Dataset): string {
  if (kind === "object") return counted(rows, "file");
  const shape = `${counted(rows, "row")}, ${counted(structure?.columns.length ?? 0, "column")}`;
  return restricted ? shape : `${shape}, ${formatBytes(bytes)}`;
}

function Details({ dataset }: { dataset: Dataset }): ReactNode {
  const { id, freshness, as_of, structure, version } = dataset;
  return (
    <Panel title="Details">
      <Facts>
        <IdFact id={id} />
        <Fact label="Size">{sizeOf(dataset)}</Fact>
        <Fact label="Freshness">
          <Group gap="xs" style={{ rowGap: 2 }}>
            <FreshnessBadge freshness={freshness} />
            <Text size="sm" c="dimmed">
              {structure?.refresh ? `Expected ${structure.refresh}` : "No refresh is expected"}
            </Text>
          </Group>
        </Fact>
        <Fact label="Data as of">{as_of && version > 0 ? <Time at={as_of} /> : "No data yet"}</Fact>
        <Fact label="Updated">
          <Time at={dataset.updated_at} />
        </Fact>
        <Fact label="Created">
          <Time at={dataset.created_at} /> by {dataset.owner}
        </Fact>
      </Facts>
    </Panel>
  );
}

export function OverviewTab({ dataset }: { dataset: Dataset }): ReactNode {
  return (
    <Stack gap="lg">
      <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
        <About dataset={dataset} />
        <Details dataset={dataset} />
      </SimpleGrid>
      <FeedPanels dataset={dataset} />
      {dataset.kind === "derived" && dataset.structure && <BuildPanel dataset={dataset} />}
      {holdsRows(dataset) && <ColumnProfiles dataset={dataset} />}
      <Snippets dataset={dataset} />
    </Stack>
  );
}

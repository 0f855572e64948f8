import { Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Outcome } from "../api/types";
import { counted, formatCount, sentenceCase } from "../ui/format";
import { Prose } from "../ui/states";

const COUNTS = ["added", "updated", "removed", "unchanged"] as const;

type Written = Pick<Outcome, "dataset" | "changed" | "version" | "total"> & { dry_run?: boolean };

export function verdict({ dataset, dry_run, changed, version, total }: Written): string {
  const rows = counted(total, "row");
  if (dry_run) return `${dataset} would then have ${rows}. Nothing has been written yet.`;
  if (changed) return `${dataset} is now at version ${version}, with ${rows}.`;
  return `Nothing changed, so ${dataset} stays at version ${version}, with ${rows}.`;
}

/** The server's remarks on a write or a review. */
export function Notes({ notes }: { notes: string[] }): ReactNode {
  return notes.map((note, index) => (
    <Text key={index} size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
      <Prose>{note}</Prose>
    </Text>
  ));
}

/** What a write did, or in a dry run would do. */
export function OutcomeSummary({ outcome }: { outcome: Outcome }): ReactNode {
  return (
    <Stack gap="xs" role="status">
      <SimpleGrid cols={COUNTS.length} spacing="xs" maw={640}>
        {COUNTS.map((count) => (
          <Paper key={count} withBorder px="sm" py={6} role="group" aria-label={count}>
            <Text size="xs" c="dimmed">
              {sentenceCase(count)}
            </Text>
            <Text size="lg" fw={600} c={outcome[count] ? undefined : "dimmed"}>
              {formatCount(outcome[count])}
            </Text>
          </Paper>
        ))}
      </SimpleGrid>
      <Text size="sm">{verdict(outcome)}</Text>
      <Notes notes={outcome.notes} />
    </Stack>
  );
}

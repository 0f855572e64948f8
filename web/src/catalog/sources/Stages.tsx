import { Progress, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Stage } from "../../api/catalog";
import { Aside } from "../../lists/cells";
import { formatCount, sentenceCase } from "../../ui/format";

function percentOf({ state, done, total }: Stage): number {
  if (state === "waiting") return 0;
  return state === "done" || total === 0 ? 100 : (100 * done) / total;
}

function standingOf({ state, done, total }: Stage): string {
  if (state === "waiting") return "Waiting";
  const whole = state !== "done" && total > 0 ? ` of ${formatCount(total)}` : "";
  return `${sentenceCase(state)}: ${formatCount(done)}${whole}`;
}

/** How far a scan has come, and how many resources each stage has been through. */
export function Stages({ stages }: { stages: Stage[] }): ReactNode {
  return (
    <SimpleGrid cols={stages.length} spacing="sm" miw={260}>
      {stages.map((stage) => (
        <div key={stage.stage} role="group" aria-label={sentenceCase(stage.stage)}>
          <Text inherit size="sm" fw={500}>
            {sentenceCase(stage.stage)}
          </Text>
          <Progress
            aria-label="Progress"
            my={3}
            color={stage.state === "failed" ? "red" : undefined}
            animated={stage.state === "running"}
            value={percentOf(stage)}
          />
          <Aside>{standingOf(stage)}</Aside>
        </div>
      ))}
    </SimpleGrid>
  );
}

import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useCataloged } from "../api/catalog";
import { counted } from "../ui/format";
import type { QueryAnswer } from "./runQuery";

type Reading = QueryAnswer["datasets"][string];
type Followed = NonNullable<QueryAnswer["followed"]>[number];

function describeRead([name, { version, built_from = {} }]: [string, Reading]): string {
  // What a pinned view reads is called VIEW/DATASET.
  const [dataset, view] = name.split("/").reverse();
  const inputs = Object.entries(built_from).map(([input, at]) => `${input} at version ${at}`);
  const remarks = [
    view && `pinned by ${view}`,
    inputs.length > 0 && `built from ${inputs.join(", ")}`,
  ].filter(Boolean);
  return `${dataset} at version ${version}${remarks.length > 0 ? ` (${remarks.join("; ")})` : ""}`;
}

function describeFollowed({ dataset, path, to, unmatched }: Followed): string {
  const target = path === to ? to : `${to}, by way of ${path}`;
  if (unmatched === 0) return `Every row of ${dataset} has a match in ${target}.`;
  const verb = unmatched === 1 ? "has" : "have";
  return `${counted(unmatched, "row")} of ${dataset} ${verb} no match in ${target}; those columns are null there.`;
}

/** What an answer rests on: the versions read, what is stale, and rows that had no match. */
export function Sources({ answer }: { answer: QueryAnswer }): ReactNode {
  const read = Object.entries(answer.datasets);
  const inPlace = new Set(useCataloged().data?.map(({ name }) => name));
  // What stays in place has no versions that could be read again.
  const described = read.map((one) =>
    inPlace.has(one[0]) ? `${one[0]} (in place)` : describeRead(one),
  );
  const stale = read.filter(([, reading]) => reading.behind || reading.failure);
  return (
    <Stack gap={2} flex="1 1 240px" style={{ overflowWrap: "anywhere" }}>
      {read.length > 0 && (
        <Text size="sm" c="dimmed">
          From {described.join(", ")}
        </Text>
      )}
      {stale.map(([name, { behind, failure }]) => (
        <Text key={name} size="sm" c="var(--mantine-color-error)">
          {name} {behind ? "is behind its inputs" : "could not be synced, so this is its last data"}
          . {failure}
        </Text>
      ))}
      {answer.followed?.map((followed, position) => (
        <Text key={position} size="sm" c={followed.unmatched === 0 ? "dimmed" : undefined}>
          {describeFollowed(followed)}
        </Text>
      ))}
    </Stack>
  );
}

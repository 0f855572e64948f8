import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import type { DatasetSummary } from "../api/types";
import { sentenceCase } from "./format";

const FRESHNESS_COLOURS = { up_to_date: "teal", out_of_date: "orange", unknown: "gray" };

export function FreshnessBadge({ freshness }: Pick<DatasetSummary, "freshness">): ReactNode {
  return <Badge color={FRESHNESS_COLOURS[freshness]}>{sentenceCase(freshness)}</Badge>;
}

export function Tags({ tags }: { tags: string[] }): ReactNode {
  return (
    <Group gap={4}>
      {tags.map((tag) => (
        <Badge key={tag} variant="default" maw={160}>
          {tag}
        </Badge>
      ))}
    </Group>
  );
}

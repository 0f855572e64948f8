import { Badge, Group, Tooltip } from "@mantine/core";
import { IconEyeOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { DatasetSummary } from "../api/types";
import { sentenceCase } from "./format";

const FRESHNESS_COLOURS = { up_to_date: "teal", out_of_date: "orange", unknown: "gray" };

export function FreshnessBadge({ freshness }: Pick<DatasetSummary, "freshness">): ReactNode {
  return <Badge color={FRESHNESS_COLOURS[freshness]}>{sentenceCase(freshness)}</Badge>;
}

export function PrivateBadge(): ReactNode {
  return (
    <Tooltip label="Only its owner, admins and those it is shared with see it, until it is moved.">
      <Badge
        color="gray"
        flex="none"
        tabIndex={0}
        leftSection={<IconEyeOff size={12} aria-hidden />}
      >
        Private
      </Badge>
    </Tooltip>
  );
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

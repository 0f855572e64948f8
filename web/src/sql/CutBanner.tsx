import { Alert, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { DownloadMenu } from "../rows/DownloadMenu";
import { counted } from "../ui/format";
import type { QueryAnswer } from "./runQuery";
import type { Statement } from "./statement";

interface CutBannerProps {
  answer: QueryAnswer;
  /** What to export. With none, no export is offered. */
  statement?: Statement;
}

/** Shows nothing for an answer that is whole. */
export function CutBanner({ answer, statement }: CutBannerProps): ReactNode {
  if (!answer.truncated) return null;
  return (
    <Alert color="yellow" py="xs">
      <Group justify="space-between" gap="xs">
        <Text size="sm">
          This answer was cut: only its first {counted(answer.rows.length, "row")} are here.
        </Text>
        {statement && <DownloadMenu statement={statement} label="Export every row" />}
      </Group>
    </Alert>
  );
}

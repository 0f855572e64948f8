import { Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { DownloadMenu } from "../rows/DownloadMenu";
import { PagedGrid } from "../rows/PagedGrid";
import { CutBanner } from "./CutBanner";
import type { QueryAnswer } from "./runQuery";
import { Sources } from "./Sources";
import type { Statement } from "./statement";

interface AnswerProps {
  statement: Statement;
  answer: QueryAnswer;
  /** Further things to do with it. */
  children?: ReactNode;
}

/** A query's rows, with where they came from and a way to download them. */
export function Answer({ statement, answer, children }: AnswerProps): ReactNode {
  return (
    <Stack gap="xs">
      <CutBanner answer={answer} statement={statement} />
      <Group justify="flex-end" gap="xs">
        <Sources answer={answer} />
        {!answer.truncated && <DownloadMenu statement={statement} />}
        {children}
      </Group>
      <PagedGrid label="Answer" columns={answer.columns} rows={answer.rows} />
    </Stack>
  );
}

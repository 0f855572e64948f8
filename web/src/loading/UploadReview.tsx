import { Group, Loader, Stack, Tabs, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Notes } from "../rows/OutcomeSummary";
import { RowGrid } from "../rows/RowGrid";
import { counted } from "../ui/format";
import { Loading } from "../ui/states";
import { ColumnCorrections } from "./ColumnCorrections";
import { Differences } from "./Differences";
import { LoadRefusal } from "./LoadRefusal";
import { ReadingOptions } from "./ReadingOptions";
import type { Review } from "./useReview";

interface UploadReviewProps {
  review: Review;
  /** The dataset that the files are for, which need not exist. */
  name: string;
  /** The files will give it its structure. */
  initialises: boolean;
}

/** How files read and what loading them would do, with every choice that bears on that. */
export function UploadReview({ review, name, initialises }: UploadReviewProps): ReactNode {
  const { inspection, choices, choose, error, isBusy } = review;
  const isCorrected = (choices.rename ?? choices.type) !== undefined;
  const newColumns = (inspection?.columns ?? []).filter(
    (column) => initialises || inspection?.new_columns.includes(column.name),
  );
  const hasColumnsTab = newColumns.length > 0 || isCorrected;
  return (
    <Stack gap="sm">
      {inspection && <Differences inspection={inspection} choices={choices} onChange={choose} />}
      <LoadRefusal error={error} review={review} name={name} />
      <Tabs defaultValue="preview" keepMounted={false}>
        <Tabs.List mb="sm">
          <Tabs.Tab value="preview">Preview</Tabs.Tab>
          <Tabs.Tab value="columns" disabled={!hasColumnsTab}>
            {initialises ? "Columns and key" : "New columns"}
          </Tabs.Tab>
          <Tabs.Tab value="reading">Reading options</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="preview">
          {inspection && (
            <RowGrid label="First rows" {...inspection.sample} busy={isBusy} maxHeight={260} />
          )}
          {!inspection && isBusy && <Loading label="Reading the files" />}
          {!inspection && !isBusy && (
            <Text size="sm" c="dimmed">
              There is nothing to show until the files can be read. Try the reading options.
            </Text>
          )}
        </Tabs.Panel>
        <Tabs.Panel value="columns">
          <ColumnCorrections
            columns={newColumns}
            sample={inspection?.sample}
            offersKey={initialises}
            choices={choices}
            onChange={choose}
          />
        </Tabs.Panel>
        <Tabs.Panel value="reading">
          <ReadingOptions value={choices} onChange={choose} files={inspection?.files} />
        </Tabs.Panel>
      </Tabs>
      {inspection && (
        <Stack gap={2} role="status">
          <Group gap="xs">
            <Text size="sm">
              {counted(inspection.rows, "row")} and {counted(inspection.columns.length, "column")}
            </Text>
            {isBusy && <Loader size={14} />}
          </Group>
          <Notes notes={inspection.notes} />
        </Stack>
      )}
    </Stack>
  );
}

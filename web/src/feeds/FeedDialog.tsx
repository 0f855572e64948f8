import { NativeSelect, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Dataset } from "../api/types";
import { FormDialog } from "../ui/FormDialog";
import { type Feed, setFeed, WAY_LABELS } from "./feed";
import { FeedFields } from "./FeedFields";
import { type Origin, useFeedDraft } from "./useFeedDraft";

const TABLE_ORIGINS: Origin[] = ["database", "capture", "files"];

function originOf({ kind }: Dataset, { way = "database" }: Feed): Origin {
  if (kind === "kafka" || kind === "rest") return kind;
  return way === "web_file" ? "files" : way;
}

interface FeedDialogProps {
  dataset: Dataset;
  /** With the state `none`, it is given one. */
  feed: Feed;
  onClose: () => void;
}

export function FeedDialog({ dataset, feed, onClose }: FeedDialogProps): ReactNode {
  const { name, kind } = dataset;
  const [origin, setOrigin] = useState(originOf(dataset, feed));
  const draft = useFeedDraft(origin, feed);
  return (
    <FormDialog
      title={`The feed of ${name}`}
      action="Save"
      size={760}
      disabled={Boolean(draft.fault)}
      onSubmit={() => setFeed(name, draft.body)}
      onClose={onClose}
    >
      <Stack gap="sm">
        {kind === "delta" && !feed.way && (
          <NativeSelect
            label="Kind of source"
            data={TABLE_ORIGINS.map((value) => ({ value, label: WAY_LABELS[value] }))}
            value={origin}
            onChange={({ target }) => setOrigin(target.value as Origin)}
          />
        )}
        <FeedFields draft={draft} />
        <Text size="sm" c="dimmed">
          It will run with your rights.{" "}
          {feed.way
            ? "After a change of address, table, query or watermark column, the next sync starts over and replaces the rows."
            : "Its syncs may replace the rows that are stored. Earlier versions stay."}
        </Text>
      </Stack>
    </FormDialog>
  );
}

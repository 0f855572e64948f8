import { ActionIcon, Button, Group, Menu } from "@mantine/core";
import { IconDots, IconRefresh, IconRestore, IconTrash } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import { useWrite } from "../api/useWrite";
import { useDialog } from "../lists/useDialog";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { notifyDone, notifyError } from "../ui/notify";
import { Locked } from "../ui/Permitted";
import { type Feed, useSync } from "./feed";

const NO_SYNC: Partial<Record<Feed["state"], string>> = {
  paused: "Resume it first.",
  waiting: "Give it a topic first.",
};

/** They say what is left to do at the source, such as a slot that could not be dropped. */
const tellNotes = ({ notes = [] }: Feed): void => notes.forEach((note) => notifyDone(note));

export function FeedActions({ feed }: { feed: Feed }): ReactNode {
  const { dataset: name, state, way } = feed;
  const request = { params: { path: { name } } };
  const isPaused = state === "paused";
  const sync = useSync(name);
  const pause = useWrite(() =>
    api.POST(isPaused ? "/datasets/{name}/feed/resume" : "/datasets/{name}/feed/pause", request),
  );
  const { dialog, show, close } = useDialog();
  const slot = way === "capture" && " Its replication slot is dropped.";
  const reset = (
    <ConfirmDialog
      title={`Reset the feed of ${name}?`}
      action="Reset"
      onSubmit={() => answer(api.POST("/datasets/{name}/feed/reset", request)).then(tellNotes)}
      onClose={close}
    >
      The next sync reads all that the source has, and replaces the rows with it. Earlier versions
      stay.{slot}
    </ConfirmDialog>
  );
  const remove = (
    <ConfirmDialog
      title={`Remove the feed of ${name}?`}
      action="Remove"
      danger
      onSubmit={() => answer(api.DELETE("/datasets/{name}/feed", request)).then(tellNotes)}
      onClose={close}
    >
      The rows stay, and no more come. Its settings are forgotten, with any secrets that were
      entered for it.{slot}
    </ConfirmDialog>
  );
  return (
    <Group gap="xs">
      <Locked reason={NO_SYNC[state]}>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconRefresh size={15} aria-hidden />}
          loading={sync.isRunning}
          onClick={sync.start}
        >
          Sync now
        </Button>
      </Locked>
      <Button
        size="xs"
        variant="default"
        loading={pause.isPending}
        onClick={() => pause.mutate(undefined, { onError: notifyError })}
      >
        {isPaused ? "Resume" : "Pause"}
      </Button>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon size={30} variant="default" aria-label="More for the feed">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<IconRestore size={15} />} onClick={() => show(reset)}>
            Reset
          </Menu.Item>
          <Menu.Item leftSection={<IconTrash size={15} />} onClick={() => show(remove)}>
            Remove feed
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {dialog}
    </Group>
  );
}

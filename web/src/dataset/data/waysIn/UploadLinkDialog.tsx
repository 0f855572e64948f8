import { Button, Group, NumberInput, Stack, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../../api/client";
import type { Dataset, Schemas } from "../../../api/types";
import type { Mode } from "../../../loading/choices";
import { CopyButton } from "../../../ui/CopyButton";
import { Dialog } from "../../../ui/Dialog";
import { formatTime } from "../../../ui/format";
import { FormDialog } from "../../../ui/FormDialog";
import { ModeChoice } from "./ModeChoice";

export type NewLink = Schemas["LinksCreateAnswer"];

const MOST_MINUTES = 7 * 24 * 60;
const MOST_MEGABYTES = 1_000_000;

function Address(props: { label: string; copyLabel: string; value: string }): ReactNode {
  return (
    <TextInput
      readOnly
      label={props.label}
      value={props.value}
      onFocus={({ target }) => target.select()}
      rightSection={<CopyButton value={props.value} label={props.copyLabel} />}
    />
  );
}

export function MadeLink({ link, onClose }: { link: NewLink; onClose: () => void }): ReactNode {
  return (
    <Dialog title="The upload link is ready" size="lg" onClose={onClose}>
      <Stack>
        <Text size="sm">
          Copy it now, since it is shown only once. It works until {formatTime(link.expires_at)},
          unless you revoke it on the keys page.
        </Text>
        <Address label="Page for people" copyLabel="Copy the link" value={link.link} />
        <Address label="Address for scripts to PUT to" copyLabel="Copy it" value={link.put_url} />
        <Group justify="flex-end">
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}

interface UploadLinkDialogProps {
  dataset: Dataset;
  onMade: (link: NewLink) => void;
  onClose: () => void;
}

export function UploadLinkDialog({ dataset, onMade, onClose }: UploadLinkDialogProps): ReactNode {
  const [minutes, setMinutes] = useState<number | string>(30);
  const [megabytes, setMegabytes] = useState<number | string>(100);
  const [mode, setMode] = useState<Mode>();

  const make = () =>
    answer(
      api.POST("/datasets/{name}/upload-links", {
        params: { path: { name: dataset.name } },
        body: { minutes: Number(minutes), megabytes: Number(megabytes), mode },
      }),
    );
  const whole = { min: 1, allowDecimal: false, allowNegative: false, hideControls: true };
  return (
    <FormDialog
      title="Make an upload link"
      action="Make link"
      disabled={!minutes || !megabytes}
      onSubmit={() => make().then(onMade)}
      onClose={onClose}
    >
      <Text size="sm">
        Anyone who has the link can load files into {dataset.name} in your name, without signing in.
      </Text>
      <Group grow>
        <NumberInput
          {...whole}
          label="Minutes that it works"
          max={MOST_MINUTES}
          value={minutes}
          onChange={setMinutes}
        />
        <NumberInput
          {...whole}
          label="Megabytes that it takes"
          max={MOST_MEGABYTES}
          value={megabytes}
          onChange={setMegabytes}
        />
      </Group>
      <ModeChoice dataset={dataset} stacked value={mode} onChange={setMode} />
    </FormDialog>
  );
}

import { MultiSelect, NativeSelect, Radio, Stack, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { useDatasets } from "../api/queries";
import type { Schemas } from "../api/types";
import { useWritable } from "../feeds/feed";
import { sentenceCase } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";

export type Key = Schemas["KeysListAnswer"]["keys"][number];

const KINDS: Record<Key["kind"], string> = {
  personal: "Does all that you can.",
  assistant: "Cannot approve, share or administer.",
  push: "Only sends data to the datasets that you choose.",
};

const LIFETIMES = [
  { value: "7", label: "In 7 days" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "When it is revoked" },
];

function PushTargets(props: { value: string[]; onChange: (names: string[]) => void }): ReactNode {
  const { data, error } = useDatasets();
  const writable = useWritable(data);
  return (
    <MultiSelect
      label="Datasets"
      searchable
      hidePickedOptions
      limit={100}
      nothingFoundMessage={writable.length === 0 && "There is no dataset that you may write to."}
      error={error?.message}
      data={writable.map(({ name }) => name)}
      {...props}
    />
  );
}

interface KeyDialogProps {
  /** With it, the form starts as a push key for that dataset. */
  pushesTo?: string;
  onMade: (key: Key) => void;
  onClose: () => void;
}

export function KeyDialog({ pushesTo, ...props }: KeyDialogProps): ReactNode {
  const [name, setName] = useState("");
  const [kind, setKind] = useState<Key["kind"]>(pushesTo ? "push" : "personal");
  const [datasets, setDatasets] = useState(pushesTo ? [pushesTo] : []);
  const [days, setDays] = useState("90");
  const pushes = kind === "push";
  const body = { name, kind, days: Number(days) || undefined, datasets: pushes ? datasets : [] };
  return (
    <FormDialog
      title="Make an API key"
      action="Make key"
      disabled={!name.trim() || (pushes && datasets.length === 0)}
      onSubmit={async () => props.onMade(await answer(api.POST("/keys", { body })))}
      onClose={props.onClose}
    >
      <TextInput
        label="What it is for"
        placeholder="Nightly load"
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <Radio.Group label="Kind" value={kind} onChange={setKind}>
        <Stack gap="xs" mt={4}>
          {Object.entries(KINDS).map(([value, description]) => (
            <Radio
              key={value}
              value={value}
              label={sentenceCase(value)}
              description={description}
            />
          ))}
        </Stack>
      </Radio.Group>
      {pushes && <PushTargets value={datasets} onChange={setDatasets} />}
      <NativeSelect
        label="Expires"
        data={LIFETIMES}
        value={days}
        onChange={(event) => setDays(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

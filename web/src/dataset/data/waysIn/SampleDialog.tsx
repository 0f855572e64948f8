import { Button, Checkbox, Group, NumberInput, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconDice } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../../../api/client";
import type { Body, Dataset, Schemas } from "../../../api/types";
import { exactAnswer } from "../../../rows/exactAnswer";
import { RowGrid } from "../../../rows/RowGrid";
import { ConfirmDialog } from "../../../ui/ConfirmDialog";
import { counted } from "../../../ui/format";
import { FormDialog } from "../../../ui/FormDialog";
import { notifyDone } from "../../../ui/notify";
import { Loaded } from "../../../ui/states";

const MOST_ROWS = 100_000;
const TYPING_PAUSE_MS = 300;

const newSeed = (): number => Math.floor(Math.random() * 1_000_000);

function fill(name: string, body: Body<"datasets.fill">): Promise<Schemas["DatasetsFillAnswer"]> {
  const params = { path: { name } };
  return exactAnswer(api.POST("/datasets/{name}/sample-rows", { params, body, parseAs: "text" }));
}

export type Sample = Body<"datasets.fill"> & { rows: number };

async function write(name: string, sample: Sample): Promise<void> {
  const { version } = await fill(name, sample);
  notifyDone(`Version ${version} of ${name} has ${counted(sample.rows, "sample row")}.`);
}

interface DialogProps {
  dataset: Dataset;
  onClose: () => void;
}

export function OverwriteDialog(props: DialogProps & { sample: Sample }): ReactNode {
  const { name, rows, version } = props.dataset;
  return (
    <ConfirmDialog
      title={`Overwrite ${name}?`}
      action="Overwrite"
      danger
      onSubmit={() => write(name, { ...props.sample, if_version: version })}
      onClose={props.onClose}
    >
      Its {counted(rows, "row")} will give way to {counted(props.sample.rows, "sample row")}. They
      stay in version {version}, which can be restored.
    </ConfirmDialog>
  );
}

/** The preview and the write share a seed, so the rows that are shown are those that land. */
export function SampleDialog(
  props: DialogProps & { onOverwrite: (sample: Sample) => void },
): ReactNode {
  const { dataset, onOverwrite, onClose } = props;
  const { name } = dataset;
  const [typed, setTyped] = useState<number | string>(100);
  const [rows] = useDebouncedValue(Math.min(Number(typed), MOST_ROWS) || 1, TYPING_PAUSE_MS);
  const [overwrites, setOverwrites] = useState(false);
  const [seed, setSeed] = useState(newSeed);

  const body = { rows, seed, mode: overwrites ? "overwrite" : "append" } as const;
  const preview = useQuery({
    queryKey: ["sample", name, body],
    staleTime: "static",
    gcTime: 0,
    placeholderData: keepPreviousData,
    queryFn: () => fill(name, { ...body, preview: true }),
  });
  const sampleRows = counted(rows, "sample row");
  return (
    <FormDialog
      title="Fill with sample data"
      size={900}
      action={overwrites ? `Overwrite with ${sampleRows}…` : `Add ${sampleRows}`}
      disabled={!preview.isSuccess || preview.isFetching || rows !== typed}
      onSubmit={async () => (overwrites ? onOverwrite(body) : await write(name, body))}
      onClose={onClose}
    >
      <Text size="sm">
        Made-up rows that keep the structure&rsquo;s rules. These are the first.
      </Text>
      <Group align="flex-end">
        <NumberInput
          size="xs"
          w={120}
          label="Number of rows"
          min={1}
          max={MOST_ROWS}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          value={typed}
          onChange={setTyped}
        />
        <Button
          size="xs"
          variant="default"
          leftSection={<IconDice size={15} />}
          onClick={() => setSeed(newSeed())}
        >
          Make others
        </Button>
        {dataset.rows > 0 && (
          <Checkbox
            size="xs"
            mb={7}
            label={`Overwrite the ${counted(dataset.rows, "stored row")}`}
            checked={overwrites}
            onChange={({ target }) => setOverwrites(target.checked)}
          />
        )}
      </Group>
      <Loaded query={preview}>
        {({ preview: first }) =>
          first && (
            <RowGrid label="Sample rows" {...first} busy={preview.isFetching} maxHeight={320} />
          )
        }
      </Loaded>
    </FormDialog>
  );
}

import { Checkbox, MultiSelect, SegmentedControl, Select, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "../../api/client";
import { waitForJob } from "../../api/jobs";
import { useDataset, useDatasets } from "../../api/queries";
import type { Body, Outcome } from "../../api/types";
import { PlacePicker } from "../../browse/PlacePicker";
import { NameInput, useDatasetName } from "../../create/useDatasetName";
import { ModeChoice } from "../../dataset/data/waysIn/ModeChoice";
import { holdsRows } from "../../dataset/kinds";
import { useWritable } from "../../feeds/feed";
import { verdict } from "../../rows/OutcomeSummary";
import { datasetAddress } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";
import { Loaded } from "../../ui/states";
import { type KeepingProps, useDestination } from "./keeping";

const MOST_SHOWN = 100;
const TARGETS = [
  { value: "new", label: "A new dataset" },
  { value: "existing", label: "Load into a dataset" },
];

type Load = Pick<Body<"results.save">, "mode" | "add_columns" | "allow_missing">;

function LoadFields(props: {
  name: string;
  load: Load;
  onChange: (load: Load) => void;
}): ReactNode {
  const { name, load, onChange } = props;
  const option = (field: "add_columns" | "allow_missing", label: string): ReactNode => (
    <Checkbox
      label={label}
      checked={load[field] ?? false}
      onChange={({ target }) => onChange({ ...load, [field]: target.checked })}
    />
  );
  return (
    <Loaded query={useDataset(name)}>
      {(dataset) => (
        <>
          <ModeChoice
            dataset={dataset}
            stacked
            value={load.mode}
            onChange={(mode) => onChange({ ...load, mode })}
          />
          {option("add_columns", "Add the columns that the dataset lacks")}
          {option("allow_missing", "Leave blank the columns that the answer lacks")}
        </>
      )}
    </Loaded>
  );
}

interface SaveResultProps extends Omit<KeepingProps, "answer"> {
  answer: { columns: { name: string }[] };
  /** What is cataloged, if the statement only reads that. */
  from?: string;
}

export function SaveResultDialog(props: SaveResultProps): ReactNode {
  const { statement, answer: shown, from, onClose } = props;
  const navigate = useNavigate();
  const [target, setTarget] = useState("new");
  const naming = useDatasetName();
  const [key, setKey] = useState<string[]>([]);
  const [isPrivate, setPrivate] = useState(true);
  const [place, setPlace] = useDestination();
  const [existing, setExisting] = useState("");
  const [load, setLoad] = useState<Load>({});
  const writable = useWritable(useDatasets().data).filter((one) => one.id && holdsRows(one));
  const isNew = target === "new";

  async function save(): Promise<void> {
    const name = isNew ? naming.name : existing;
    // Version 0 keeps the rows out of a dataset that someone has just made under that name.
    const created = { key, collection: isPrivate ? undefined : place, if_version: 0 };
    const body = { ...statement, ...(isNew ? created : load) };
    const job = await waitForJob(
      await answer(api.POST("/datasets/{name}/results", { params: { path: { name } }, body })),
    );
    const waits = job.state === "waiting";
    notifyDone(
      waits
        ? "The load waits for its change of structure to be approved."
        : verdict(job.answer as Outcome),
    );
    await navigate(datasetAddress({ name, kind: "delta" }, waits ? "schema" : "data"));
  }

  return (
    <FormDialog
      title={from ? `Load ${from}` : "Save the answer"}
      action={isNew ? "Save dataset" : "Load"}
      disabled={isNew ? !naming.isUsable : !existing}
      onSubmit={save}
      onClose={onClose}
    >
      <SegmentedControl aria-label="Save into" data={TARGETS} value={target} onChange={setTarget} />
      {isNew ? (
        <>
          <NameInput label="Name" naming={naming} data-autofocus />
          <MultiSelect
            label="Key"
            description="The columns that identify a row, if any do."
            searchable
            data={[...new Set(shown.columns.map(({ name }) => name))]}
            value={key}
            onChange={setKey}
          />
          <Checkbox
            label="Keep it private"
            description="Only you and admins see it, until you share it."
            checked={isPrivate}
            onChange={({ target }) => setPrivate(target.checked)}
          />
          {!isPrivate && <PlacePicker value={place ?? null} onChange={setPlace} />}
        </>
      ) : (
        <>
          <Select
            label="Dataset"
            nothingFoundMessage="No dataset to which you may write"
            searchable
            limit={MOST_SHOWN}
            data={writable?.map(({ name }) => name)}
            value={existing || null}
            onChange={(name) => {
              setExisting(name ?? "");
              setLoad({});
            }}
          />
          {existing && <LoadFields name={existing} load={load} onChange={setLoad} />}
        </>
      )}
      <Text size="sm" c="dimmed">
        {from
          ? "Every record is read from the source now, and lands whole or not at all."
          : "The query runs again, and every row of its answer is saved."}
      </Text>
    </FormDialog>
  );
}

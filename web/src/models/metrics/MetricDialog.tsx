import { Group, Input, NativeSelect, Select, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "../../api/client";
import type { Model } from "../../api/models";
import { useDatasets } from "../../api/queries";
import type { DatasetSummary } from "../../api/types";
import { NameInput, useDatasetName } from "../../create/useDatasetName";
import { holdsRows } from "../../dataset/kinds";
import { isMoment } from "../../rows/columnTypes";
import { CodeEditor } from "../../sql/CodeEditor";
import { WaitChoice } from "../../structure/WaitChoice";
import { addressOf } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";
import { allColumns, useReachedColumns } from "./useReachedColumns";

const MOST_SHOWN = 100;

export type Metric = NonNullable<Model["metric"]>;

const BLANK: Metric = {
  dataset: "",
  expression: "",
  filter: "",
  time: "",
  unit: "",
  description: "",
};

/** The datasets on which the user may propose a metric. */
export function useMeasurable(): DatasetSummary[] {
  const datasets = useDatasets().data ?? [];
  return datasets.filter((one) => holdsRows(one) && one.permissions.includes("propose"));
}

interface MetricDialogProps {
  /** With none, it defines a new one. */
  name?: string;
  metric?: Metric;
  onClose: () => void;
}

export function MetricDialog({
  name: given,
  metric: before,
  onClose,
}: MetricDialogProps): ReactNode {
  const navigate = useNavigate();
  const naming = useDatasetName();
  const datasets = useMeasurable();
  const [metric, setMetric] = useState(before ?? BLANK);
  const [wantsToWait, setWait] = useState(false);
  const change = (changes: Partial<Metric>): void => setMetric((now) => ({ ...now, ...changes }));

  const { dataset } = metric;
  const groups = useReachedColumns(dataset).data;
  const tables = useMemo(
    () => ({ [dataset]: allColumns(groups).map((column) => column.name) }),
    [dataset, groups],
  );
  const times = allColumns(groups).filter(({ type }) => isMoment(type));
  const held = datasets.find((one) => one.name === dataset)?.permissions;
  const mayApprove = held?.includes("approve") ?? true;
  const wait = wantsToWait || !mayApprove;

  async function propose(): Promise<void> {
    const name = given ?? naming.name;
    const request = { params: { path: { name } }, body: { ...metric, wait } };
    const { state } = await answer(api.PUT("/metrics/{name}", request));
    notifyDone(
      state === "waiting" ? "Your proposal is waiting for approval." : `${name} is defined.`,
    );
    if (!given) await navigate(addressOf({ name, kind: "metric" }));
  }

  const sqlField = (field: "expression" | "filter", label: string, advice: string): ReactNode => (
    <Input.Wrapper
      label={label}
      description={advice}
      labelElement="div"
      descriptionProps={{ mb: 5 }}
    >
      <CodeEditor
        language="sql"
        label={label}
        value={metric[field]}
        onChange={(sql) => change({ [field]: sql })}
        tables={tables}
        defaultTable={dataset}
        minHeight={34}
        maxHeight={160}
      />
    </Input.Wrapper>
  );

  return (
    <FormDialog
      title={given ? `Redefine ${given}` : "Define a metric"}
      size="lg"
      action={wait ? "Send for approval" : "Save metric"}
      disabled={!(given ?? naming.isUsable) || !dataset || !metric.expression.trim()}
      onSubmit={propose}
      onClose={onClose}
    >
      <Group grow align="flex-start">
        {!given && <NameInput label="Name" naming={naming} data-autofocus />}
        <Select
          label="Dataset"
          nothingFoundMessage="No dataset on which you may propose"
          searchable
          allowDeselect={false}
          readOnly={before !== undefined}
          limit={MOST_SHOWN}
          data={datasets.map((one) => one.name)}
          value={dataset || null}
          onChange={(chosen) => change({ dataset: chosen ?? "", time: "" })}
        />
      </Group>
      {sqlField(
        "expression",
        "Aggregate",
        "Such as sum(amount), count(*) or sum(profit) / sum(amount).",
      )}
      {sqlField(
        "filter",
        "Filter",
        "Optional: the rows that count, such as status <> 'cancelled'.",
      )}
      <Group grow align="flex-start">
        <NativeSelect
          label="Dated by"
          data={[
            { value: "", label: "Its only date, if it has one" },
            ...times.map((time) => time.name),
          ]}
          value={metric.time}
          onChange={({ target }) => change({ time: target.value })}
        />
        <TextInput
          label="Unit"
          placeholder="Such as EUR"
          value={metric.unit}
          onChange={({ target }) => change({ unit: target.value })}
        />
      </Group>
      <Textarea
        label="Description"
        rows={2}
        value={metric.description}
        onChange={({ target }) => change({ description: target.value })}
      />
      <WaitChoice mayApprove={mayApprove} wait={wait} onChange={setWait} />
    </FormDialog>
  );
}

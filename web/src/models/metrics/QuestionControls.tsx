import { Group, MultiSelect, NativeSelect, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { AddFilter, FilterPills } from "../../dataset/data/FilterControls";
import { isMoment } from "../../rows/columnTypes";
import { sentenceCase } from "../../ui/format";
import { VersionInput } from "../VersionInput";
import type { Metric } from "./MetricDialog";
import { GRAINS, useQuestion } from "./useQuestion";
import { allColumns, useReachedColumns } from "./useReachedColumns";

const MOST_SHOWN = 300;
const PERIODS = [
  { value: "", label: "All time" },
  ...GRAINS.map((value) => ({ value, label: sentenceCase(value) })),
];

export function QuestionControls({ metric }: { metric: Metric }): ReactNode {
  const [{ by, grain, time, version }, set] = useQuestion();
  const groups = useReachedColumns(metric.dataset).data ?? [];
  const columns = allColumns(groups);
  const times = columns.filter(({ type }) => isMoment(type)).map(({ name }) => name);
  const dimensions = groups.map(({ group, columns }) => ({
    group,
    items: columns.map(({ name }) => name),
  }));
  return (
    <Stack gap="xs">
      <Group gap="xs" align="flex-end" role="group" aria-label="Question">
        <MultiSelect
          size="xs"
          flex="1 1 240px"
          maw={460}
          label="By"
          placeholder={by.length > 0 ? undefined : "Any columns, also of related datasets"}
          nothingFoundMessage="No such column"
          searchable
          limit={MOST_SHOWN}
          comboboxProps={{ keepMounted: false }}
          data={dimensions}
          value={by}
          onChange={(chosen) => set("by", chosen.join())}
        />
        {times.length > 0 && (
          <NativeSelect
            size="xs"
            w={110}
            label="Period"
            data={PERIODS}
            value={grain ?? ""}
            onChange={({ target }) => set("grain", target.value)}
          />
        )}
        {grain && (times.length > 1 || !metric.time) && (
          <NativeSelect
            size="xs"
            w={170}
            label="Dated by"
            data={metric.time ? times : [{ value: "", label: "Choose a column" }, ...times]}
            value={time || metric.time}
            onChange={({ target }) => set("time", target.value)}
          />
        )}
        <VersionInput
          w={80}
          label="Version"
          value={version}
          onChange={(typed) => set("version", String(typed))}
        />
        <AddFilter columns={columns} />
      </Group>
      <FilterPills />
    </Stack>
  );
}

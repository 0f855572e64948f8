// Choosing the dataset and the columns on which an entity or a link stands.
import { MultiSelect, type MultiSelectProps, Select } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { fetchDataset, useDatasets } from "../api/queries";
import type { Dataset, DatasetSummary } from "../api/types";
import { holdsRows } from "../dataset/kinds";

export const MOST_OPTIONS = 100;

/** It holds rows, and the user reads them all. */
export function canBeSource(dataset: DatasetSummary): boolean {
  return Boolean(dataset.id) && holdsRows(dataset) && !dataset.restricted;
}

/** Nothing until one is named and has come. */
export function useSource(name = ""): Dataset | undefined {
  return useQuery({
    queryKey: ["dataset", name],
    queryFn: () => fetchDataset(name),
    enabled: name !== "",
  }).data;
}

export function columnsOf(source?: Dataset): string[] {
  return source?.structure?.columns.map(({ name }) => name) ?? [];
}

interface SourcePickerProps {
  label: string;
  description: string;
  value: string;
  onChange: (name: string) => void;
}

export function SourcePicker({ value, onChange, ...field }: SourcePickerProps): ReactNode {
  const { data: datasets = [], error } = useDatasets();
  return (
    <Select
      {...field}
      placeholder="Choose a dataset"
      nothingFoundMessage="No such dataset that you read whole"
      searchable
      allowDeselect={false}
      limit={MOST_OPTIONS}
      error={error?.message}
      data={datasets.filter(canBeSource).map(({ name }) => name)}
      value={value || null}
      onChange={(name) => name && onChange(name)}
    />
  );
}

export function ColumnsPicker({
  source,
  ...field
}: MultiSelectProps & { source?: Dataset }): ReactNode {
  return (
    <MultiSelect
      searchable
      hidePickedOptions
      limit={MOST_OPTIONS}
      disabled={!source}
      data={columnsOf(source)}
      {...field}
    />
  );
}

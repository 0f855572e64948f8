// Narrowing the dataset grid. The choices live in the address.
import { Group, Select, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useMemo } from "react";
import { sentenceCase } from "../ui/format";
import { KINDS } from "./columns";
import type { Item } from "./items";

const MOST_SHOWN = 100;

interface Facet {
  label: string;
  valuesOf: (dataset: Item) => string[];
  words?: (value: string) => string;
}

const FACETS: Record<string, Facet> = {
  kind: {
    label: "Kind",
    valuesOf: ({ kind }) => [KINDS[kind]],
  },
  status: { label: "Status", valuesOf: ({ status }) => [status], words: sentenceCase },
  freshness: { label: "Freshness", valuesOf: ({ freshness }) => [freshness], words: sentenceCase },
  tag: { label: "Tag", valuesOf: ({ tags }) => tags },
};

export function filterOf(search: URLSearchParams): (dataset: Item) => boolean {
  const words = (search.get("q") ?? "").toLowerCase().split(/\s+/);
  const chosen = Object.entries(FACETS).filter(([name]) => search.has(name));
  return (dataset) => {
    const { name, alias, description, tags } = dataset;
    const text = [name, alias, description, ...tags].join(" ").toLowerCase();
    return (
      words.every((word) => text.includes(word)) &&
      chosen.every(([facet, { valuesOf }]) => valuesOf(dataset).includes(search.get(facet) ?? ""))
    );
  };
}

interface FacetPickerProps {
  facet: Facet;
  datasets: Item[];
  value: string | null;
  onChange: (value: string | null) => void;
}

function FacetPicker({ facet, datasets, value, onChange }: FacetPickerProps): ReactNode {
  const { label, valuesOf, words = String } = facet;
  const data = useMemo(() => {
    const values = new Set([...datasets.flatMap(valuesOf), ...(value ? [value] : [])]);
    return [...values].sort().map((each) => ({ value: each, label: words(each) }));
  }, [datasets, valuesOf, words, value]);
  return (
    <Select
      size="xs"
      flex="1 1 96px"
      maw={128}
      aria-label={label}
      placeholder={label}
      nothingFoundMessage="None"
      searchable
      clearable
      clearButtonProps={{ "aria-label": `Any ${label.toLowerCase()}` }}
      limit={MOST_SHOWN}
      comboboxProps={{ keepMounted: false }}
      data={data}
      value={value}
      onChange={onChange}
    />
  );
}

interface FiltersProps {
  datasets: Item[];
  search: URLSearchParams;
  onChange: (name: string, value: string | null) => void;
}

export function Filters({ datasets, search, onChange }: FiltersProps): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap" role="search">
      <TextInput
        type="search"
        size="xs"
        flex="4 1 140px"
        maw={320}
        aria-label="Filter the datasets"
        placeholder="Filter by any word"
        leftSection={<IconSearch size={14} aria-hidden />}
        value={search.get("q") ?? ""}
        onChange={({ target }) => onChange("q", target.value)}
      />
      {Object.entries(FACETS).map(([name, facet]) => (
        <FacetPicker
          key={name}
          facet={facet}
          datasets={datasets}
          value={search.get(name)}
          onChange={(value) => onChange(name, value)}
        />
      ))}
    </Group>
  );
}

// What narrows a list of resources. The choices are in the address.
import { Checkbox, Select } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import type { Resource } from "../../api/catalog";
import { kindLabel } from "../../ui/kinds";
import { useGlossary } from "../tags/useTags";

type Kind = Resource["kind"];

const FORMATS = ["csv", "tsv", "json", "jsonl", "parquet", "arrow", "xlsx"];

export type Filter = { kind?: Kind; format?: string; tag?: string; troubled?: boolean };

export function useFilter(): Filter {
  const [search] = useSearchParams();
  const [kind, format, tag] = ["kind", "format", "tag"].map((key) => search.get(key) ?? undefined);
  return { kind: kind as Kind, format, tag, troubled: search.has("troubled") || undefined };
}

export const narrows = (filter: Filter): boolean => Object.values(filter).some(Boolean);

/** Sets one parameter of the address, or with null drops it. */
export function useChoose(): (name: string, value: string | null) => void {
  const [search, setSearch] = useSearchParams();
  return (name, value) => {
    const next = new URLSearchParams(search);
    if (value === null) next.delete(name);
    else next.set(name, value);
    setSearch(next, { replace: true });
  };
}

interface ChoiceProps {
  name: "kind" | "format" | "tag";
  label: string;
  data: (string | { value: string; label: string })[];
}

export function Choice({ name, label, data }: ChoiceProps): ReactNode {
  const choose = useChoose();
  return (
    <Select
      aria-label={label}
      placeholder={`Any ${label.toLowerCase()}`}
      w={150}
      clearable
      clearButtonProps={{ "aria-label": `Any ${label.toLowerCase()}` }}
      searchable
      data={data}
      value={useFilter()[name] ?? null}
      onChange={(value) => choose(name, value)}
    />
  );
}

export function TagChoice(): ReactNode {
  return <Choice name="tag" label="Tag" data={useGlossary().data?.map(({ tag }) => tag) ?? []} />;
}

export function Filters({ kinds }: { kinds: Kind[] }): ReactNode {
  const choose = useChoose();
  return (
    <>
      <Choice
        name="kind"
        label="Type"
        data={kinds.map((value) => ({ value, label: kindLabel(value) }))}
      />
      <Choice name="format" label="Format" data={FORMATS} />
      <TagChoice />
      <Checkbox
        label="Only problems"
        checked={useFilter().troubled ?? false}
        onChange={({ target }) => choose("troubled", target.checked ? "" : null)}
      />
    </>
  );
}

import { Select } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { type Resource, textOf } from "../../api/catalog";
import { useFound, useWords } from "./ResourceSearch";
import { resourcesOf } from "./ResourceTable";

const MOST_OTHERS = 50;

interface ResourcePickerProps {
  label: string;
  kinds: Resource["kind"][];
  /** Datasets to offer beside them. */
  datasets?: string[];
  /** Addresses that are not offered. */
  except?: string[];
  disabled?: boolean;
  onPick: (address: string) => void;
}

/** Searches the catalog for what holds records, and is empty again after each pick. */
export function ResourcePicker(props: ResourcePickerProps): ReactNode {
  const { label, kinds, datasets = [], except = [], disabled, onPick } = props;
  const [text, setText] = useState("");
  // A resource's path does not start with its source's name, as what is shown here does.
  const pages = useFound({ words: useWords(text.slice(text.lastIndexOf("/") + 1)) });
  const resources = resourcesOf(pages)
    .filter(({ kind, fields }) => kinds.includes(kind) && fields)
    .map(textOf)
    .filter((address) => !except.includes(address));
  const others = datasets.filter((name) => name.includes(text.trim().toLowerCase()));
  return (
    <Select
      aria-label={label}
      placeholder={`${label}: search by path, field or tag`}
      searchable
      disabled={disabled}
      filter={({ options }) => options}
      nothingFoundMessage={pages.query.isPending ? "Searching" : "Nothing that you can see matches"}
      error={pages.query.error?.message}
      data={[
        { group: "In the catalog", items: resources },
        { group: "Datasets", items: others.slice(0, MOST_OTHERS) },
      ].filter(({ items }) => items.length > 0)}
      searchValue={text}
      onSearchChange={setText}
      value={null}
      onChange={(address) => {
        setText("");
        if (address) onPick(address);
      }}
    />
  );
}

// Shows many columns a page at a time, with a search.
import { Group, Pagination, Text, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useCallback, useState } from "react";
import { counted } from "../ui/format";
import type { Column } from "./draft";

const PAGE_COLUMNS = 50;
const FEW_COLUMNS = 12;

interface ColumnPage<Item> {
  shown: Item[];
  /** Ends the search, and turns to the page that holds this position. */
  reveal: (position: number) => void;
  searchBox: ReactNode;
  pager: ReactNode;
}

export function useColumnPage<Item extends Column>(columns: Item[]): ColumnPage<Item> {
  const [{ search, wanted }, setView] = useState({ search: "", wanted: 1 });
  const sought = search.trim().toLowerCase();
  const found = columns.filter(({ name, alias = "" }) =>
    [name, alias].some((label) => label.toLowerCase().includes(sought)),
  );
  const pages = Math.max(1, Math.ceil(found.length / PAGE_COLUMNS));
  const page = Math.min(wanted, pages);
  return {
    shown: found.slice((page - 1) * PAGE_COLUMNS, page * PAGE_COLUMNS),
    reveal: useCallback(
      (position) => setView({ search: "", wanted: Math.floor(position / PAGE_COLUMNS) + 1 }),
      [],
    ),
    searchBox: (columns.length > FEW_COLUMNS || search) && (
      <TextInput
        size="xs"
        type="search"
        aria-label="Find a column"
        placeholder="Find a column"
        leftSection={<IconSearch size={14} aria-hidden />}
        value={search}
        onChange={(event) => setView({ search: event.currentTarget.value, wanted: 1 })}
      />
    ),
    pager: (
      <Group gap="sm" ml="auto">
        <Text size="xs" c="dimmed" role="status">
          {sought && `${found.length} of `}
          {counted(columns.length, "column")}
        </Text>
        <Pagination
          size="sm"
          hideWithOnePage
          total={pages}
          value={page}
          getControlProps={(control) => ({ "aria-label": `Show the ${control} columns` })}
          onChange={(next) => setView({ search, wanted: next })}
        />
      </Group>
    ),
  };
}

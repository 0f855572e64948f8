import { Button, Stack, Table, UnstyledButton } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconSearchOff } from "@tabler/icons-react";
import {
  flexRender,
  getCoreRowModel,
  getSortedRowModel,
  type Header,
  type Row,
  useReactTable,
} from "@tanstack/react-table";
import { memo, type ReactNode, useDeferredValue, useMemo } from "react";
import { PAGE_ROWS, pageCount, Pager } from "../rows/Pager";
import { Empty } from "../ui/states";
import classes from "./browse.module.css";
import { COLUMNS } from "./columns";
import { filterOf, Filters } from "./filters";
import type { Item } from "./items";
import { useGridAddress } from "./useGridAddress";

/** A column's id, after a minus for descending. */
const sortIn = (search: URLSearchParams): string => search.get("sort") ?? "name";

interface HeadingProps {
  header: Header<Item, unknown>;
  onSort: (column: string) => void;
}

function Heading({ header, onSort }: HeadingProps): ReactNode {
  const { column } = header;
  const label = flexRender(column.columnDef.header, header.getContext());
  const order = column.getIsSorted();
  const Arrow = order === "asc" ? IconArrowUp : IconArrowDown;
  return (
    <Table.Th
      data-column={column.id}
      style={column.columnDef.meta}
      aria-sort={order ? `${order}ending` : undefined}
    >
      {column.getCanSort() ? (
        <UnstyledButton fz="inherit" onClick={() => onSort(column.id)}>
          {label} {order && <Arrow size={12} aria-hidden style={{ verticalAlign: -2 }} />}
        </UnstyledButton>
      ) : (
        label
      )}
    </Table.Th>
  );
}

const DatasetRow = memo(function DatasetRow({ row }: { row: Row<Item> }): ReactNode {
  return (
    <Table.Tr h={37}>
      {row.getAllCells().map((cell) => (
        <Table.Td key={cell.id} data-column={cell.column.id}>
          {flexRender(cell.column.columnDef.cell, cell.getContext())}
        </Table.Td>
      ))}
    </Table.Tr>
  );
});

/** Filters, sorts and pages in the browser, and draws one page however many datasets there are. */
export function DatasetGrid({ datasets }: { datasets: Item[] }): ReactNode {
  const { search, set, clear } = useGridAddress();
  // The filter's text keeps up with typing, and the rows follow when there is time.
  const settled = useDeferredValue(search);
  const sort = sortIn(settled);
  const sorting = useMemo(
    () => [{ id: sort.replace(/^-/, ""), desc: sort.startsWith("-") }],
    [sort],
  );
  const table = useReactTable({
    data: datasets,
    columns: COLUMNS,
    state: { sorting },
    autoResetAll: false,
    getRowId: ({ name }) => name,
    getCoreRowModel: getCoreRowModel(),
    getSortedRowModel: getSortedRowModel(),
  });
  const passes = filterOf(settled);
  const matches = table.getRowModel().rows.filter(({ original }) => passes(original));
  const page = Math.max(1, Math.min(Number(settled.get("page")) || 1, pageCount(matches.length)));
  const rows = matches.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  const showAll = (
    <Button variant="default" onClick={clear}>
      Clear the filters
    </Button>
  );
  return (
    <Stack gap="sm">
      <Filters datasets={datasets} search={search} onChange={set} />
      {matches.length === 0 ? (
        <Empty icon={IconSearchOff} title="No dataset matches" action={showAll} />
      ) : (
        <>
          <Table
            aria-label="Datasets"
            className={classes.grid}
            layout="fixed"
            horizontalSpacing={8}
            verticalSpacing={6}
            highlightOnHover
          >
            <Table.Thead fz="xs" c="dimmed">
              <Table.Tr>
                {table.getFlatHeaders().map((header) => (
                  <Heading
                    key={header.id}
                    header={header}
                    onSort={(by) => set("sort", sortIn(search) === by ? `-${by}` : by)}
                  />
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {rows.map((row) => (
                <DatasetRow key={row.id} row={row} />
              ))}
            </Table.Tbody>
          </Table>
          <Pager rows={matches.length} page={page} onChange={(next) => set("page", String(next))} />
        </>
      )}
    </Stack>
  );
}

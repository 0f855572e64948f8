import { Anchor, UnstyledButton, VisuallyHidden } from "@mantine/core";
import {
  type ColumnDef,
  functionalUpdate,
  getCoreRowModel,
  type SortingState,
  useReactTable,
} from "@tanstack/react-table";
import { memo, type ReactNode, useEffect, useMemo, useRef } from "react";
import { Link } from "react-router";

import { formatCount } from "../ui/format";
import { CellValue } from "./CellValue";
import { ColumnHeader } from "./ColumnHeader";
import { type Heading, isNumber } from "./columnTypes";
import classes from "./RowGrid.module.css";
import { useColumnWindow, WINDOWED_COLUMN_PIXELS } from "./useColumnWindow";

export type Tone = "added" | "changed" | "removed";

/** Where a row's cell in that column leads, if anywhere. */
export type CellAddress = (row: unknown[], column: string) => string | undefined;

export interface RowGridProps {
  /** What a screen reader calls it. */
  label: string;
  columns: Heading[];
  rows: unknown[][];
  /** How many rows come before these. */
  offset?: number;
  /** By column name. The grid only shows it: the caller sorts. */
  sorting?: SortingState;
  onSortingChange?: (sorting: SortingState) => void;
  onOpenRow?: (row: unknown[]) => void;
  cellAddress?: CellAddress;
  rowTone?: (row: number) => Tone | undefined;
  cellTone?: (row: number, column: number) => Tone | undefined;
  /** Other rows are on their way. */
  busy?: boolean;
  maxHeight?: number | string;
}

type RowProps = Pick<
  RowGridProps,
  "columns" | "onOpenRow" | "rowTone" | "cellTone" | "cellAddress"
> & {
  row: unknown[];
  index: number;
  offset: number;
  start: number;
  end: number;
};

function Cell({ value, address }: { value: unknown; address?: string }): ReactNode {
  if (!address) return <CellValue value={value} />;
  return (
    <Anchor component={Link} to={address} inherit onClick={(event) => event.stopPropagation()}>
      <CellValue value={value} />
    </Anchor>
  );
}

// Memoized, so that a page is not drawn again while the next is awaited.
const Row = memo(function Row(props: RowProps): ReactNode {
  const { row, index, offset, columns, start, end, onOpenRow } = props;
  const number = formatCount(offset + index + 1);
  const open = () => onOpenRow?.(row);
  // A drag over a value is for copying it.
  const openUnlessSelecting = () => getSelection()?.isCollapsed && open();
  return (
    <tr data-tone={props.rowTone?.(index)}>
      <th scope="row" className={classes.rowNumber}>
        {onOpenRow ? (
          <UnstyledButton
            className={classes.opener}
            aria-label={`Open row ${number}`}
            onClick={open}
          >
            {number}
          </UnstyledButton>
        ) : (
          number
        )}
      </th>
      {start > 0 && <td className={classes.filler} aria-hidden />}
      {columns.slice(start, end).map(({ name, type }, step) => (
        <td
          key={name}
          data-number={isNumber(type) || undefined}
          data-tone={props.cellTone?.(index, start + step)}
          onClick={openUnlessSelecting}
        >
          <Cell value={row[start + step]} address={props.cellAddress?.(row, name)} />
        </td>
      ))}
      <td className={classes.filler} aria-hidden />
    </tr>
  );
});

/** Rows under typed headers. It scrolls within itself, however many columns there are. */
export function RowGrid(props: RowGridProps): ReactNode {
  const {
    columns,
    rows,
    offset = 0,
    sorting = [],
    onSortingChange,
    onOpenRow,
    rowTone,
    cellTone,
    cellAddress,
  } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const { isWindowed, start, end } = useColumnWindow(scroller, columns.length);
  const shared = { columns, start, end, offset, onOpenRow, rowTone, cellTone, cellAddress };
  const widthOf = (count: number) => (isWindowed ? count * WINDOWED_COLUMN_PIXELS : undefined);
  const definitions = useMemo(
    () =>
      columns.map(({ name }, position): ColumnDef<unknown[]> => ({
        id: name,
        accessorFn: (row) => row[position],
      })),
    [columns],
  );
  const table = useReactTable({
    columns: definitions,
    data: rows,
    state: { sorting },
    getCoreRowModel: getCoreRowModel(),
    enableSorting: onSortingChange !== undefined,
    manualSorting: true,
    sortDescFirst: false,
    autoResetAll: false,
    onSortingChange: (update) => onSortingChange?.(functionalUpdate(update, sorting)),
  });
  const order = JSON.stringify(sorting);
  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [offset, order]);

  return (
    <div
      ref={scroller}
      className={classes.scroller}
      style={{ maxHeight: props.maxHeight }}
      role="region"
      aria-label={props.label}
      // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the arrow keys scroll it
      tabIndex={0}
    >
      <table
        className={classes.grid}
        data-windowed={isWindowed || undefined}
        aria-label={props.label}
        aria-busy={props.busy}
      >
        <thead>
          <tr>
            <th scope="col" className={classes.rowNumber}>
              <VisuallyHidden>Row</VisuallyHidden>
            </th>
            {start > 0 && (
              <td className={classes.filler} style={{ width: widthOf(start) }} aria-hidden />
            )}
            {columns.slice(start, end).map((heading) => (
              <ColumnHeader
                key={heading.name}
                heading={heading}
                width={widthOf(1)}
                column={table.getColumn(heading.name)}
              />
            ))}
            <td
              className={classes.filler}
              style={{ width: widthOf(columns.length - end) }}
              aria-hidden
            />
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <Row key={index} row={row} index={index} {...shared} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

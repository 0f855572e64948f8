import { UnstyledButton, VisuallyHidden } from "@mantine/core";
import {
  type ColumnDef,
  functionalUpdate,
  getCoreRowModel,
  type SortingState,
  useReactTable,
} from "@tanstack/react-table";
import { type ReactNode, useMemo } from "react";

import { formatCount } from "../ui/format";
import { CellValue } from "./CellValue";
import { ColumnHeader } from "./ColumnHeader";
import { type Heading, isNumber } from "./columnTypes";
import classes from "./RowGrid.module.css";

export type Tone = "added" | "changed" | "removed";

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
  rowTone?: (row: number) => Tone | undefined;
  cellTone?: (row: number, column: number) => Tone | undefined;
  /** Other rows are on their way. */
  busy?: boolean;
  maxHeight?: number | string;
}

/** Rows under typed headers. It scrolls within itself, however many columns there are. */
export function RowGrid(props: RowGridProps) {
  const { columns, rows, offset = 0, sorting = [], onSortingChange, onOpenRow } = props;
  const definitions = useMemo(
    () =>
      columns.map(({ name }, position): ColumnDef<unknown[]> => ({
        id: name,
        accessorFn: (row) => row[position],
      })),
    [columns],
  );
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing memoizes the table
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

  return (
    <div
      className={classes.scroller}
      style={{ maxHeight: props.maxHeight }}
      role="region"
      aria-label={props.label}
      // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the arrow keys scroll it
      tabIndex={0}
    >
      <table className={classes.grid} aria-label={props.label} aria-busy={props.busy}>
        <thead>
          <tr>
            <th scope="col" className={classes.rowNumber}>
              <VisuallyHidden>Row</VisuallyHidden>
            </th>
            {columns.map((heading) => (
              <ColumnHeader
                key={heading.name}
                heading={heading}
                column={table.getColumn(heading.name)}
              />
            ))}
            <td className={classes.filler} aria-hidden />
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => {
            const number = formatCount(offset + index + 1);
            return (
              <tr key={index} data-tone={props.rowTone?.(index)}>
                <th scope="row" className={classes.rowNumber}>
                  {onOpenRow ? (
                    <UnstyledButton
                      className={classes.opener}
                      aria-label={`Open row ${number}`}
                      onClick={() => {
                        onOpenRow(row);
                      }}
                    >
                      {number}
                    </UnstyledButton>
                  ) : (
                    number
                  )}
                </th>
                {columns.map(({ name, type }, position) => (
                  <td
                    key={name}
                    data-number={isNumber(type) || undefined}
                    data-tone={props.cellTone?.(index, position)}
                    onClick={() => {
                      // A drag over a value is for copying it.
                      if (getSelection()?.isCollapsed) onOpenRow?.(row);
                    }}
                  >
                    <CellValue value={row[position]} />
                  </td>
                ))}
                <td className={classes.filler} aria-hidden />
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

import { IconArrowDown, IconArrowUp } from "@tabler/icons-react";
import type { Column } from "@tanstack/react-table";
import type { ReactNode } from "react";

import { type Heading, isNumber } from "./columnTypes";
import classes from "./RowGrid.module.css";

const ARIA_SORT = { asc: "ascending", desc: "descending" } as const;

interface ColumnHeaderProps {
  heading: Heading;
  column: Column<unknown[]> | undefined;
  /** By default, that of its content. */
  width?: number;
}

/** A click sorts by it; with Shift, after the columns that are sorted by already. */
export function ColumnHeader({ heading, column, width }: ColumnHeaderProps): ReactNode {
  const direction = column?.getIsSorted();
  const Arrow = direction === "desc" ? IconArrowDown : IconArrowUp;
  const words = (
    <>
      <span className={classes.name}>
        <span>{heading.name}</span>
        {direction && <Arrow size={14} aria-hidden />}
      </span>
      <span className={classes.type}>{heading.type}</span>
    </>
  );
  return (
    <th
      scope="col"
      style={{ width }}
      aria-sort={direction ? ARIA_SORT[direction] : undefined}
      data-number={isNumber(heading.type) || undefined}
      title={[heading.alias ?? heading.name, heading.description].filter(Boolean).join("\n")}
    >
      {column?.getCanSort() ? (
        <button type="button" className={classes.words} onClick={column.getToggleSortingHandler()}>
          {words}
        </button>
      ) : (
        <div className={classes.words}>{words}</div>
      )}
    </th>
  );
}

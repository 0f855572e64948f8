import { Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";

import { PAGE_ROWS, pageCount, Pager } from "./Pager";
import { RowGrid, type RowGridProps } from "./RowGrid";

type PagedGridProps = Pick<RowGridProps, "label" | "columns" | "rows" | "maxHeight" | "onOpenRow">;

/** An answer that is all here, a page at a time. */
export function PagedGrid({ rows, ...grid }: PagedGridProps): ReactNode {
  const [chosen, setChosen] = useState(1);
  const page = Math.min(chosen, pageCount(rows.length));
  const offset = (page - 1) * PAGE_ROWS;
  return (
    <Stack gap="xs">
      <RowGrid {...grid} rows={rows.slice(offset, offset + PAGE_ROWS)} offset={offset} />
      <Pager page={page} rows={rows.length} onChange={setChosen} />
    </Stack>
  );
}

import { Group, Pagination, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { formatCount } from "../ui/format";

export const PAGE_ROWS = 25;

export const pageCount = (rows: number): number => Math.max(1, Math.ceil(rows / PAGE_ROWS));

interface PagerProps {
  /** Counts from 1. */
  page: number;
  rows: number;
  onChange: (page: number) => void;
}

export function Pager({ page, rows, onChange }: PagerProps): ReactNode {
  const first = (page - 1) * PAGE_ROWS + 1;
  const last = Math.min(rows, page * PAGE_ROWS);
  return (
    <Group justify="space-between" gap="xs">
      <Text size="sm" c="dimmed" role="status">
        {rows === 0
          ? "No rows"
          : `Rows ${formatCount(first)}–${formatCount(last)} of ${formatCount(rows)}`}
      </Text>
      <Pagination
        size="sm"
        total={pageCount(rows)}
        value={page}
        onChange={onChange}
        hideWithOnePage
        getControlProps={(control) => ({ "aria-label": `Go to the ${control} page` })}
        getItemProps={(number) => ({
          "aria-label": `Page ${formatCount(number)}`,
          children: formatCount(number),
          px: 6,
        })}
      />
    </Group>
  );
}

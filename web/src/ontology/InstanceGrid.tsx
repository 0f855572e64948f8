import { Group, Pagination, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { RowGrid } from "../rows/RowGrid";
import { counted, formatCount } from "../ui/format";
import { Loaded } from "../ui/states";
import { instanceAddress } from "./addresses";
import { type Instances, keyOf } from "./instances";

interface InstanceGridProps {
  label: string;
  /** What tells this listing from others in the cache. */
  queryKey: unknown[];
  fetch: (window: { limit: number; offset: number }) => Promise<Instances>;
  pageSize: number;
  /** Counts from 1. */
  page: number;
  onPageChange: (page: number) => void;
  empty: ReactNode;
}

/** A page of instances, whose keys and names open them. The server does not count the rest. */
export function InstanceGrid(props: InstanceGridProps): ReactNode {
  const { label, queryKey, fetch, pageSize, page, onPageChange, empty } = props;
  const window = { limit: pageSize, offset: (page - 1) * pageSize };
  const query = useQuery({
    queryKey: ["instances", ...queryKey, window],
    placeholderData: keepPreviousData,
    queryFn: async () => ({ ...(await fetch(window)), ...window }),
  });
  return (
    <Loaded query={query}>
      {(instances) => {
        const { entity, key, display, columns, rows, offset, truncated } = instances;
        if (rows.length === 0 && offset === 0) return empty;
        const opens = (column: string): boolean => column === display || key.includes(column);
        const range = `${formatCount(offset + 1)}–${formatCount(offset + rows.length)}`;
        const isAll = offset === 0 && !truncated;
        return (
          <Stack gap="xs">
            <RowGrid
              label={label}
              columns={columns}
              rows={rows}
              offset={offset}
              busy={query.isPlaceholderData}
              maxHeight="max(320px, 100vh - 270px)"
              cellAddress={(row, column) =>
                opens(column) ? instanceAddress(entity, keyOf(instances, row)) : undefined
              }
            />
            <Group justify="space-between">
              <Text size="sm" c="dimmed" role="status">
                {isAll && counted(rows.length, "instance")}
                {!isAll && (rows.length > 0 ? `Instances ${range}` : "They end before this page")}
                {truncated && ", and there are more"}
              </Text>
              <Pagination
                size="sm"
                withPages={false}
                hideWithOnePage
                total={truncated ? page + 1 : page}
                value={page}
                onChange={onPageChange}
                getControlProps={(control) => ({ "aria-label": `Go to the ${control} page` })}
              />
            </Group>
          </Stack>
        );
      }}
    </Loaded>
  );
}

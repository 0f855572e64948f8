import { Button, Stack } from "@mantine/core";
import { IconFilterOff, IconTable } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { api } from "../../api/client";
import type { Dataset, Schemas } from "../../api/types";
import { useTakesWrites } from "../../feeds/feed";
import { exactAnswer } from "../../rows/exactAnswer";
import { PAGE_ROWS, Pager } from "../../rows/Pager";
import { RowGrid } from "../../rows/RowGrid";
import { Empty, ErrorState, Loading } from "../../ui/states";
import { conditionOf } from "./filters";
import { RowDrawer } from "./RowDrawer";
import { useRelatedRows } from "./useRelatedRows";
import { sortTerms, useViewState } from "./useViewState";

/** A page of the dataset, which the server sorts and filters. */
export function DatasetRows({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, structure } = dataset;
  const [{ page, sorting, filters, asUser }, change] = useViewState();
  const [opened, setOpened] = useState<unknown[]>();
  const takesWrites = useTakesWrites(dataset);
  const query = {
    ...conditionOf(filters),
    sort: sortTerms(sorting),
    limit: PAGE_ROWS,
    offset: (page - 1) * PAGE_ROWS,
    as_user: asUser,
  };
  const preview = useQuery({
    queryKey: ["rows", name, query],
    placeholderData: keepPreviousData,
    queryFn: async ({ signal }) => ({
      page,
      ...(await exactAnswer<Schemas["RowsPreviewAnswer"]>(
        api.GET("/datasets/{name}/rows", {
          params: { path: { name }, query },
          signal,
          parseAs: "text",
        }),
      )),
    }),
  });
  const shown = preview.data;
  const columns = useMemo(() => {
    const described = new Map(structure?.columns.map((column) => [column.name, column]));
    return shown?.columns.map((column) => ({ ...described.get(column.name), ...column })) ?? [];
  }, [shown?.columns, structure]);
  const relatedRow = useRelatedRows(dataset, columns, asUser);

  const reset = (filters.length > 0 || sorting.length > 0) && (
    <Button size="xs" variant="default" onClick={() => change({ filters: [], sorting: [] })}>
      Clear filters and sorting
    </Button>
  );
  if (preview.error) {
    return (
      <ErrorState error={preview.error} onRetry={preview.refetch}>
        {reset}
      </ErrorState>
    );
  }
  if (!shown) return <Loading />;
  if (shown.total === 0 && filters.length > 0) {
    return <Empty icon={IconFilterOff} title="No row passes these filters" action={reset} />;
  }
  if (shown.total === 0) {
    return (
      <Empty icon={IconTable} title="No rows yet">
        {takesWrites && "Upload a file, or fill it with sample data."}
      </Empty>
    );
  }
  if (shown.rows.length === 0) {
    const toFirst = (
      <Button size="xs" variant="default" onClick={() => change({ page: 1 })}>
        Go to the first page
      </Button>
    );
    return <Empty icon={IconTable} title="The rows end before this page" action={toFirst} />;
  }
  return (
    <Stack gap="xs">
      <RowGrid
        label="Rows"
        columns={columns}
        rows={shown.rows}
        offset={(shown.page - 1) * PAGE_ROWS}
        busy={preview.isPlaceholderData}
        maxHeight="max(320px, 100vh - 280px)"
        sorting={sorting}
        onSortingChange={(chosen) => change({ sorting: chosen })}
        onOpenRow={setOpened}
        cellAddress={relatedRow}
      />
      <Pager page={page} rows={shown.total} onChange={(chosen) => change({ page: chosen })} />
      <RowDrawer
        dataset={dataset}
        asUser={asUser}
        columns={columns}
        row={opened}
        onClose={() => setOpened(undefined)}
      />
    </Stack>
  );
}

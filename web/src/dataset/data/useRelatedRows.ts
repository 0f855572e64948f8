import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useCallback } from "react";
import { fetchDataset } from "../../api/queries";
import type { Dataset } from "../../api/types";
import type { Heading } from "../../rows/columnTypes";
import { cellText } from "../../rows/exactAnswer";
import type { CellAddress } from "../../rows/RowGrid";
import type { Filter } from "./filters";
import { filteredAddress } from "./useViewState";

const keysOf = (targets: UseQueryResult<Dataset>[]): string[][] =>
  targets.map(({ data }) => data?.structure?.key ?? []);

/**
 * For a cell of a relationship's column, the other dataset's Data tab, filtered to the row that it
 * points at. There is none for a null, or if the user does not see that dataset and its key.
 */
export function useRelatedRows(dataset: Dataset, columns: Heading[], asUser?: string): CellAddress {
  const relationships = dataset.structure?.relationships;
  const keys = useQueries({
    queries: (relationships ?? []).map(({ to }) => ({
      queryKey: ["dataset", to],
      queryFn: () => fetchDataset(to),
    })),
    combine: keysOf,
  });
  return useCallback(
    (row, column) => {
      const position = relationships?.findIndex((each) => each.columns.includes(column)) ?? -1;
      const relationship = relationships?.[position];
      const key = keys[position];
      if (!relationship || key?.length !== relationship.columns.length) return undefined;
      const values = relationship.columns.map(
        (holder) => row[columns.findIndex(({ name }) => name === holder)],
      );
      if (values.some((value) => value == null)) return undefined;
      const filters = key.map((name, index): Filter => ({
        column: name,
        test: "is",
        value: cellText(values[index]),
      }));
      return filteredAddress(relationship.to, filters, asUser);
    },
    [relationships, keys, columns, asUser],
  );
}

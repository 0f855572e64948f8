import { useQueries } from "@tanstack/react-query";
import { useCallback } from "react";
import { useCataloged } from "../api/catalog";
import { useModels } from "../api/models";
import { fetchDataset, useDatasets } from "../api/queries";
import type { Dataset } from "../api/types";
import { holdsRows } from "../dataset/kinds";

const MOST_DESCRIBED = 12;

export const columnNames = (dataset: Dataset | undefined): string[] =>
  dataset?.structure?.columns.map(({ name }) => name) ?? [];

interface Tables {
  tables: Record<string, string[]>;
  /** The datasets that the statement names, in order. */
  named: string[];
}

/** What completion offers: every name, and the columns of the datasets that `sql` names. */
export function useTables(sql: string): Tables {
  const datasets = useDatasets().data;
  const models = useModels().data;
  const cataloged = useCataloged().data;
  const known = new Set(datasets?.filter(({ id }) => id).map(({ name }) => name));
  const words = new Set(sql.toLowerCase().match(/\w+/g));
  const named = [...words].filter((word) => known.has(word)).slice(0, MOST_DESCRIBED);
  const tables = useQueries({
    queries: named.map((name) => ({
      queryKey: ["dataset", name],
      queryFn: () => fetchDataset(name),
    })),
    combine: useCallback(
      (details: { data?: Dataset }[]) =>
        Object.fromEntries(
          [
            ...(datasets ?? []).filter((one) => one.id && holdsRows(one)),
            ...(models ?? []),
            ...(cataloged ?? []).filter(({ kind }) => kind === "linked" || kind === "data_object"),
          ].map(({ name }) => [
            name,
            columnNames(details.find(({ data }) => data?.name === name)?.data),
          ]),
        ),
      [datasets, models, cataloged],
    ),
  });
  return { tables, named };
}

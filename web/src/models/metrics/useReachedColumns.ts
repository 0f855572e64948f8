import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { queryClient } from "../../api/cache";
import { ApiError } from "../../api/error";
import { fetchDataset } from "../../api/queries";
import type { Dataset } from "../../api/types";
import type { Heading } from "../../rows/columnTypes";

const MOST_STEPS = 3;
const MOST_RELATED = 24;

export interface ColumnGroup {
  /** The dataset, or the way to a related one. */
  group: string;
  /** By the names that a question uses, such as customers.country. */
  columns: Heading[];
}

interface Reached {
  structure: Dataset["structure"];
  path: string[];
}

async function structureOf(name: string): Promise<Dataset["structure"]> {
  const query = { queryKey: ["dataset", name], queryFn: () => fetchDataset(name) };
  return (await queryClient.fetchQuery(query)).structure;
}

/** A step is called by its target, or by its column where several lead there. */
function stepsFrom({ structure, path }: Reached): { to: string; path: string[] }[] {
  const relationships = structure?.relationships ?? [];
  return relationships.map(({ to, columns: [column = to] }) => {
    const isOnlyWay = relationships.filter((other) => other.to === to).length === 1;
    return { to, path: [...path, isOnlyWay ? to : column] };
  });
}

/** A related dataset that cannot be read is merely not offered. */
function nothingIfRefused(error: unknown): undefined {
  if (error instanceof ApiError && error.status >= 400 && error.status < 500) return undefined;
  throw error;
}

async function reachedColumns(dataset: string): Promise<ColumnGroup[]> {
  let ring: Reached[] = [{ structure: await structureOf(dataset), path: [] }];
  const reached = [...ring];
  for (let steps = 0; steps < MOST_STEPS; steps += 1) {
    const onward = ring.flatMap(stepsFrom).slice(0, MOST_RELATED + 1 - reached.length);
    ring = await Promise.all(
      onward.map(async ({ to, path }) => ({
        structure: await structureOf(to).catch(nothingIfRefused),
        path,
      })),
    );
    reached.push(...ring);
  }
  // A nested field of the dataset's own may be spelled like a related column, and then wins.
  const taken = new Set<string>();
  return reached.map(({ structure, path }) => ({
    group: [dataset, ...path].join(" → "),
    columns: (structure?.columns ?? [])
      .map(({ name, type }) => ({ name: [...path, name].join("."), type }))
      .filter(({ name }) => !taken.has(name) && taken.add(name)),
  }));
}

/** A dataset's columns, and then those that its relationships reach, nearest first. */
export function useReachedColumns(dataset: string): UseQueryResult<ColumnGroup[]> {
  return useQuery({
    queryKey: ["reached columns", dataset],
    enabled: dataset !== "",
    queryFn: () => reachedColumns(dataset),
  });
}

export const allColumns = (groups: ColumnGroup[] = []): Heading[] =>
  groups.flatMap(({ columns }) => columns);

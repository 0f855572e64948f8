// What several screens read.
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { ME_KEY } from "./cache";
import { allPages, answer, api } from "./client";
import { ApiError } from "./error";
import type { Collection, Dataset, DatasetSummary, Me } from "./types";

const PENDING_POLL_MS = 2_000;

/** Who is signed in; null for nobody. */
export function useSession(): UseQueryResult<Me | null> {
  return useQuery({
    queryKey: ME_KEY,
    staleTime: 60_000,
    queryFn: () =>
      answer(api.GET("/me")).catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
  });
}

export function useCollections(): UseQueryResult<Collection[]> {
  return useQuery({
    queryKey: ["collections"],
    queryFn: () =>
      allPages(
        (query) => api.GET("/collections", { params: { query } }),
        (page) => page.collections,
      ),
  });
}

/** Every live dataset that the user may see. It keeps itself fresh while one is pending. */
export function useDatasets(): UseQueryResult<DatasetSummary[]> {
  return useQuery({
    queryKey: ["datasets"],
    queryFn: () =>
      allPages(
        (query) => api.GET("/datasets", { params: { query } }),
        (page) => page.datasets,
      ),
    refetchInterval: ({ state }) =>
      state.data?.some(({ status }) => status === "pending") ? PENDING_POLL_MS : false,
  });
}

export function fetchDataset(name: string): Promise<Dataset> {
  return answer(api.GET("/datasets/{name}", { params: { path: { name } } }));
}

/** It keeps itself fresh while a derived dataset is behind, since any reader rebuilds that. */
export function useDataset(name: string): UseQueryResult<Dataset> {
  return useQuery({
    queryKey: ["dataset", name],
    queryFn: () => fetchDataset(name),
    refetchInterval: ({ state: { data } }) => (data?.behind ? PENDING_POLL_MS : false),
  });
}

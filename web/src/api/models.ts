// Views, metrics, entities and links: what is defined on datasets.
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { allPages, answer, api } from "./client";
import type { Schemas } from "./types";

export type Model = Schemas["ModelsListAnswer"]["models"][number];
export type ModelKind = "view" | "metric" | "entity" | "link";

/** Every live one that the user may see, or those of one kind. */
export function fetchModels(kind?: ModelKind): Promise<Model[]> {
  return allPages(
    (paging) => api.GET("/models", { params: { query: { kind, ...paging } } }),
    (page) => page.models,
  );
}

export function useModels(kind?: ModelKind): UseQueryResult<Model[]> {
  return useQuery({ queryKey: ["models", kind], queryFn: () => fetchModels(kind) });
}

/** It also gives a derived dataset's definition. */
export function useModel(name: string): UseQueryResult<Model> {
  return useQuery({
    queryKey: ["model", name],
    queryFn: () => answer(api.GET("/models/{name}", { params: { path: { name } } })),
  });
}

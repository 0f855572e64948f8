import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Place } from "../../api/catalog";
import { answer, api } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Term = Schemas["TagsListAnswer"]["tags"][number];
export type Tagged = Schemas["TaggedListAnswer"]["tagged"][number];

/** A resource or a dataset, or one of its fields. */
export interface Taggable extends Place {
  field?: string;
}

export function useGlossary(): UseQueryResult<Term[]> {
  return useQuery({
    queryKey: ["glossary"],
    queryFn: async () => (await answer(api.GET("/tags"))).tags,
  });
}

/** Accepting also adds a tag that nobody suggested, and rejecting takes one off. */
export function decide(
  verdict: "accept" | "reject",
  { name, path, field }: Taggable,
  tag: string,
): Promise<unknown> {
  const request = { params: { path: { name } }, body: { tag, path, field } };
  return api.POST(`/tagged/{name}/${verdict}`, request);
}

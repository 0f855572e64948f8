import { queryOptions, skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";

export type Policy = Schemas["PoliciesListAnswer"]["policies"][number];

function policiesOn(name: string | undefined) {
  return queryOptions({
    queryKey: ["policies", name],
    queryFn: name
      ? () => answer(api.GET("/datasets/{name}/policies", { params: { path: { name } } }))
      : skipToken,
  });
}

/** The columns that a policy there may name. */
export function usePolicyColumns(name: string): UseQueryResult<string[]> {
  return useQuery({ ...policiesOn(name), select: ({ columns = [] }) => columns });
}

/** A dataset's data policies. With no name, it asks nothing. */
export function usePolicies(name: string | undefined): UseQueryResult<Policy[]> {
  return useQuery({ ...policiesOn(name), select: ({ policies }) => policies });
}

import { skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";

export type Policy = Schemas["PoliciesListAnswer"]["policies"][number];

/** A dataset's data policies. With no name, it asks nothing. */
export function usePolicies(name: string | undefined): UseQueryResult<Policy[]> {
  return useQuery({
    queryKey: ["policies", name],
    queryFn: name
      ? () => answer(api.GET("/datasets/{name}/policies", { params: { path: { name } } }))
      : skipToken,
    select: ({ policies }) => policies,
  });
}

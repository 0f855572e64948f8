import { QueryClient } from "@tanstack/react-query";
import { ApiError } from "./error";
import type { Me } from "./types";

const BUSY_STATUSES = [429, 503];
const MOST_RETRIES = 3;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this machine, so the browser's idea of being offline says nothing.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      staleTime: 5_000,
      refetchOnWindowFocus: false,
      retry: (failures, error) =>
        failures < MOST_RETRIES &&
        error instanceof ApiError &&
        BUSY_STATUSES.includes(error.status),
    },
  },
});

/** Holds who is signed in, or null. */
export const ME_KEY = ["me"];

export function signedInUser(): Me | null {
  return queryClient.getQueryData<Me | null>(ME_KEY) ?? null;
}

/** Forgets all that was fetched for the previous person. */
export function setSignedInUser(me: Me | null): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== ME_KEY[0] });
  queryClient.setQueryData(ME_KEY, me);
}

/** After a write: fetches again what is on screen, and the rest when it is next shown. */
export function refreshAll(): Promise<void> {
  return queryClient.invalidateQueries();
}

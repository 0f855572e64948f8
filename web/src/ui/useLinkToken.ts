import { useLocation } from "react-router";

/** The secret after # in an invitation or an upload link, which browsers keep out of logs. */
export function useLinkToken(): string {
  // The server refuses "missing" as it does any unknown token; an empty one would match no route.
  return useLocation().hash.slice(1) || "missing";
}

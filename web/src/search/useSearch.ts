import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";

export type Found = Schemas["SearchRunAnswer"];
export type Hit = Found["hits"][number];

export interface Narrowing {
  kind?: string;
  tag?: string;
  collection?: string;
  limit: number;
}

interface Search {
  query: UseQueryResult<Found>;
  /** What it holds is the answer to `text`, and not to something typed earlier. */
  isCurrent: boolean;
}

export const SEARCHED = "Names, aliases, descriptions, tags and columns";

const TYPING_PAUSE_MS = 150;

/** Searches as `text` is typed. With no word in it, the query stays pending. */
export function useSearch(text: string, narrowing: Narrowing): Search {
  const [settled] = useDebouncedValue(text, TYPING_PAUSE_MS);
  const request = { words: settled.split(/\s+/).filter(Boolean), ...narrowing };
  const hasWords = request.words.length > 0;
  const query = useQuery({
    queryKey: ["search", request],
    enabled: hasWords,
    placeholderData: hasWords ? keepPreviousData : undefined,
    queryFn: ({ signal }) => answer(api.GET("/search", { params: { query: request }, signal })),
  });
  return { query, isCurrent: settled === text && query.isSuccess && !query.isPlaceholderData };
}

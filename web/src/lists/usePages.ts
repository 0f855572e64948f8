import { useInfiniteQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { answer } from "../api/client";

const PAGE_ITEMS = 50;
const POLL_MS = 1_500;

export interface Pages<Page> {
  /** Its data is the pages so far, in order. */
  query: UseInfiniteQueryResult<Page[]>;
  /** For a ListTable. */
  more?: { fetch: () => unknown; busy: boolean };
}

/** A listing that may be long, fetched a page at a time, and again while `isChanging`. */
export function usePages<Page extends { next_cursor?: string | null }>(
  key: unknown[],
  fetchPage: (paging: { limit: number; cursor?: string }) => Promise<{ data?: Page }>,
  isChanging?: (page: Page) => boolean,
): Pages<Page> {
  const query = useInfiniteQuery({
    queryKey: ["pages", ...key],
    queryFn: ({ pageParam }) => answer(fetchPage({ limit: PAGE_ITEMS, cursor: pageParam })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages,
    staleTime: 0,
    refetchInterval: ({ state }) => isChanging && state.data?.pages.some(isChanging) && POLL_MS,
  });
  const more = { fetch: query.fetchNextPage, busy: query.isFetchingNextPage };
  return { query, more: query.hasNextPage ? more : undefined };
}

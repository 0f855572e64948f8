// The typed client: `await answer(api.GET("/datasets/{name}", { params: { path: { name } } }))`.
import createClient from "openapi-fetch";
import { setSignedInUser, signedInUser } from "./cache";
import { type ApiError, errorFrom, unreachable } from "./error";
import type { paths } from "./schema";

export const API_ROOT = "/api/v1";

type Routes = {
  [
    Path in keyof paths as Path extends `${typeof API_ROOT}${infer Route}` ? Route : never
  ]: paths[Path];
};

export function csrfHeader(): [string, string] {
  return ["X-CSRF-Token", signedInUser()?.csrf_token ?? ""];
}

/** The error for a failed response. One that says the session is over also signs the user out. */
export function failure(status: number, body: string): ApiError {
  const error = errorFrom(status, body);
  if (status === 401 && error.code !== "bad_credentials" && signedInUser()) setSignedInUser(null);
  return error;
}

/** Every call throws an ApiError unless it succeeds. */
export const api = createClient<Routes>({ baseUrl: API_ROOT });

api.use({
  onRequest({ request }) {
    if (request.method !== "GET") request.headers.set(...csrfHeader());
  },
  async onResponse({ response }) {
    if (!response.ok) throw failure(response.status, await response.text());
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : unreachable()),
});

export async function answer<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

const PAGE_ITEMS = 1000;

/** The items of every page of a listing. */
export async function allPages<Page extends { next_cursor?: string | null }, Item>(
  fetchPage: (paging: { limit: number; cursor?: string }) => Promise<{ data?: Page }>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await answer(fetchPage({ limit: PAGE_ITEMS, cursor }));
    items.push(...itemsOf(page));
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return items;
}

// What the Data tab shows is kept in its address, so that it can be bookmarked and sent.
import type { SortingState } from "@tanstack/react-table";
import { useSearchParams } from "react-router";
import { datasetAddress } from "../../ui/addresses";
import { type Filter, formatFilter, parseFilter } from "./filters";

export interface ViewState {
  view: string;
  /** Counts from 1. */
  page: number;
  sorting: SortingState;
  filters: Filter[];
  /** The user as whom an admin is looking. */
  asUser?: string;
}

/** As both the address and the API spell them. */
export function sortTerms(sorting: SortingState): string[] {
  return sorting.map(({ id, desc }) => (desc ? `${id}:desc` : id));
}

function read(search: URLSearchParams): ViewState {
  const page = Number(search.get("page"));
  return {
    view: search.get("view") ?? "table",
    page: Number.isSafeInteger(page) && page > 1 ? page : 1,
    sorting: search
      .getAll("sort")
      .map((term) => ({ id: term.replace(/:desc$/, ""), desc: term.endsWith(":desc") })),
    filters: search.getAll("filter").flatMap((text) => parseFilter(text) ?? []),
    asUser: search.get("as_user") || undefined,
  };
}

/** What else the address holds is kept. */
function written(state: ViewState, before: URLSearchParams): URLSearchParams {
  const { view, page, sorting, filters, asUser } = state;
  const search = new URLSearchParams(before);
  for (const field of ["as_user", "view", "filter", "sort", "page"]) search.delete(field);
  if (asUser) search.set("as_user", asUser);
  if (view !== "table") search.set("view", view);
  for (const filter of filters) search.append("filter", formatFilter(filter));
  for (const term of sortTerms(sorting)) search.append("sort", term);
  if (page > 1) search.set("page", String(page));
  return search;
}

/** A dataset's Data tab, with only the rows that pass. */
export function filteredAddress(name: string, filters: Filter[], asUser?: string): string {
  const blank = new URLSearchParams();
  const search = written({ ...read(blank), filters, asUser }, blank);
  return `${datasetAddress({ name, kind: "delta" }, "data")}?${search}`;
}

/** A change that names no page goes back to the first. */
export function useViewState(): [ViewState, (change: Partial<ViewState>) => void] {
  const [search, setSearch] = useSearchParams();
  const state = read(search);
  const change = (changes: Partial<ViewState>) =>
    setSearch(written({ ...state, page: 1, ...changes }, search), { preventScrollReset: true });
  return [state, change];
}

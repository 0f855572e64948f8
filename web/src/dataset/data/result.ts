// The rows that the Data tab is showing, as something that further SQL can be asked of.
import { skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Dataset } from "../../api/types";
import type { Heading } from "../../rows/columnTypes";
import { type QueryAnswer, runQuery } from "../../sql/runQuery";
import { asSubquery, type Statement } from "../../sql/statement";
import { conditionOf, type Filter } from "./filters";

export interface Result {
  statement: Statement;
  columns: Heading[];
  asUser?: string;
}

export function filteredResult({ name, structure }: Dataset, filters: Filter[]): Result {
  const { where, param } = conditionOf(filters);
  const sql = where ? `FROM dataset WHERE ${where}` : "FROM dataset";
  return { statement: { sql, param, dataset: name }, columns: structure?.columns ?? [] };
}

/** Columns go by position, since a query's own may have no name or share one. */
export const columnAt = (position: number): string => `c${String(position)}`;

/** What follows FROM, to read the whole result with its columns named by `columnAt`. */
export function relationOf({ statement, columns }: Result): string {
  const names = columns.map((_, position) => columnAt(position));
  return `${asSubquery(statement.sql)} AS result(${names.join(", ")})`;
}

/** `sql` reads the result's relation, and so needs the result's parameters beside its own. */
export function statementOver(
  { statement }: Result,
  sql: string,
  values: Record<string, number> = {},
): Statement {
  const own = Object.entries(values).map(([name, value]) => `${name}=${String(value)}`);
  return { ...statement, sql, param: [...(statement.param ?? []), ...own] };
}

/** The answer to a `statementOver` the result, which stays out of the user's query history. */
export function useAnswerOver(
  { asUser }: Result,
  statement: Statement | undefined,
): UseQueryResult<QueryAnswer> {
  const body = statement && { ...statement, unlisted: true, only_dataset: true, as_user: asUser };
  return useQuery({
    queryKey: ["answer", body],
    queryFn: body ? ({ signal }) => runQuery(body, signal) : skipToken,
  });
}

// A data object's members and joins, as requests state them.
import { queryOptions } from "@tanstack/react-query";
import type { DataObject } from "../../api/catalog";
import { answer, api } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Member = DataObject["members"][number];
export type Join = DataObject["joins"][number];
export type SuggestedJoin = Schemas["DataObjectsSuggestAnswer"]["joins"][number];

export const statedMember = ({ alias, address }: Member): string => `${alias}=${address}`;

function sidesOf({ from, from_fields, to, to_fields }: Join): string[][] {
  return from_fields.map((field, index) => [`${from}.${field}`, `${to}.${to_fields[index]}`]);
}

export function statedJoin(join: Join): string {
  return sidesOf(join)
    .map((sides) => sides.join("="))
    .join(",");
}

/** "a.x = b.y and a.z = b.w". */
export function describeJoin(join: Join): string {
  return sidesOf(join)
    .map((sides) => sides.join(" = "))
    .join(" and ");
}

/** The same whichever way round it is stated. */
export function keyOfJoin(join: Join): string {
  return JSON.stringify(
    sidesOf(join)
      .map((sides) => sides.toSorted())
      .toSorted(),
  );
}

/** Finding them reads the members' values, so they are kept until something is written. */
export function suggestionsAmong(members: string[]) {
  return queryOptions({
    queryKey: ["join suggestions", members],
    queryFn: ({ signal }) => answer(api.POST("/join-suggestions", { body: { members }, signal })),
    staleTime: Infinity,
  });
}

/** Those of `suggested` that are not among `joins`. */
export function unusedAmong(suggested: SuggestedJoin[] = [], joins: Join[]): SuggestedJoin[] {
  const used = new Set(joins.map(keyOfJoin));
  return suggested.filter((join) => !used.has(keyOfJoin(join)));
}

// A structure while it is edited. Its rules refer to columns by id, so that they follow a rename.
import type { Body } from "../api/types";
import { holdsTimestamps } from "./typeNames";

export type Structure = Body<"proposals.propose">["structure"];
export type Column = Structure["columns"][number];
export type Check = NonNullable<Structure["checks"]>[number];
export type Relationship = NonNullable<Structure["relationships"]>[number];

/** The id is the name that the column came with, or for a new one `#` and a number. */
export type DraftColumn = Column & { id: string };

export interface Draft extends Structure {
  columns: DraftColumn[];
  key: string[];
  checks: Check[];
  relationships: Relationship[];
}

/** The structure of a dataset whose first file is to set its columns. */
export const PLACEHOLDER: Structure = { columns: [{ name: "field1", type: "text" }] };

export const CHECK_WORDS: Record<Check["kind"], string> = {
  not_blank: "never blank",
  unique: "unique",
  one_of: "one of",
};

function withRules(structure: Structure, rename: (label: string) => string) {
  const renamed = <Rule extends { columns: string[] }>(rule: Rule): Rule => ({
    ...rule,
    columns: rule.columns.map(rename),
  });
  return {
    ...structure,
    key: (structure.key ?? []).map(rename),
    checks: (structure.checks ?? []).map(renamed),
    relationships: (structure.relationships ?? []).map(renamed),
  };
}

export function draftOf(structure: Structure): Draft {
  const seen = new Set<string>();
  const columns = structure.columns.map((column, position) => {
    const id = column.name && !seen.has(column.name) ? column.name : `#${position}`;
    seen.add(id);
    return { ...column, id };
  });
  return { ...withRules(structure, (label) => label), columns };
}

export function structureOf(draft: Draft): Structure {
  const names = new Map(draft.columns.map(({ id, name }) => [id, name]));
  const isStated = ([field, value]: [string, unknown]): boolean =>
    field === "name" || (field !== "id" && Boolean(value));
  return {
    ...withRules(draft, (id) => names.get(id) ?? id),
    columns: draft.columns.map(
      (column) => Object.fromEntries(Object.entries(column).filter(isStated)) as Column,
    ),
  };
}

export function isPlaceholder({ columns, key, checks, relationships }: Structure): boolean {
  const hasRules = [key, checks, relationships].some((rules) => rules?.length);
  return columns.length === 1 && columns[0]?.name === "field1" && !hasRules;
}

export function withNewColumn(draft: Draft): Draft {
  const ids = new Set(draft.columns.map(({ id }) => id));
  let number = ids.size;
  while (ids.has(`#${number}`)) number += 1;
  return { ...draft, columns: [...draft.columns, { id: `#${number}`, name: "", type: "text" }] };
}

export function withColumnChanged(draft: Draft, id: string, change: Partial<Column>): Draft {
  const changed = (column: DraftColumn): DraftColumn => {
    const next = { ...column, ...change };
    return holdsTimestamps(next.type) ? next : { ...next, zone: undefined, epoch: undefined };
  };
  return { ...draft, columns: draft.columns.map((old) => (old.id === id ? changed(old) : old)) };
}

/** What keeps a column from being removed, such as "the key". */
export function userOf(draft: Draft, id: string): string | undefined {
  if (draft.key.includes(id)) return "the key";
  if (draft.checks.some(({ columns }) => columns.includes(id))) return "a check";
  if (draft.relationships.some(({ columns }) => columns.includes(id))) return "a relationship";
  return undefined;
}

/** The columns as a select's options. */
export function columnChoices(draft: Draft): { value: string; label: string }[] {
  return draft.columns.map(({ id, name }) => ({ value: id, label: name || "(no name yet)" }));
}

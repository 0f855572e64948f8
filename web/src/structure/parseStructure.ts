// Reads pasted JSON. It checks only what the editor relies on, and the server checks the rest.
import type { Structure } from "./draft";
import { canonicalType } from "./typeNames";

const MOST_COLUMNS = 2_000;

type Fields = Record<string, unknown>;

function objectAt(value: unknown, where: string): Fields {
  if (typeof value === "object" && value && !Array.isArray(value)) return value as Fields;
  throw new Error(`${where} must be an object, in { }.`);
}

function listAt(value: unknown, where: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw new Error(`${where} must be a list, in [ ].`);
}

function textAt(value: unknown, where: string): string {
  if (typeof value === "string") return value;
  throw new Error(`${where} must be text, in quotes.`);
}

function eachObject(list: unknown, name: string, check: (item: Fields, where: string) => void) {
  listAt(list, name).forEach((item, position) => {
    const where = `${name}[${position}]`;
    check(objectAt(item, where), where);
  });
}

function checkNames(names: unknown, where: string): void {
  for (const name of listAt(names, where)) textAt(name, `Each of ${where}`);
}

function refuseRounding(_field: string, value: unknown): unknown {
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new Error("A whole number past 2^53 would be rounded here. Put it in quotes.");
  }
  return value;
}

/** Takes a whole structure, or a list of columns. Throws an Error that says what is wrong. */
export function parseStructure(text: string): Structure {
  const parsed: unknown = JSON.parse(text, refuseRounding);
  const structure = Array.isArray(parsed) ? { columns: parsed } : objectAt(parsed, "A structure");
  const count = listAt(structure.columns, "columns").length;
  if (count < 1 || count > MOST_COLUMNS) {
    throw new Error(`columns has ${count} items. A dataset has from 1 to ${MOST_COLUMNS} columns.`);
  }
  eachObject(structure.columns, "columns", (column, where) => {
    textAt(column.name, `${where}.name`);
    column.type = canonicalType(textAt(column.type, `${where}.type`));
    for (const field of ["alias", "description", "zone", "epoch"]) {
      textAt(column[field] ?? "", `${where}.${field}`);
    }
  });
  checkNames(structure.key ?? [], "key");
  for (const field of ["mode", "refresh"]) textAt(structure[field] ?? "", field);
  eachObject(structure.checks ?? [], "checks", (check, where) => {
    textAt(check.kind, `${where}.kind`);
    checkNames(check.columns, `${where}.columns`);
    listAt(check.values ?? [], `${where}.values`);
  });
  eachObject(structure.relationships ?? [], "relationships", (relationship, where) => {
    textAt(relationship.to, `${where}.to`);
    checkNames(relationship.columns, `${where}.columns`);
  });
  return structure as Structure;
}

// What the change rules forbid once a dataset has rows, as the reason for each.
// They follow docs/changing.md; the server applies them again.
import type { Column, Structure } from "./draft";
import { widens } from "./typeNames";

export const NAME_LOCK =
  "A column with rows cannot be renamed. Give it an alias, or add a column, copy the values and remove this one.";

export const NARROWING_LOCK =
  "There are rows, so a stated type only widens. For another type, add a column, fill it and remove this one.";

export const REQUIRED_LOCK =
  "A column cannot become NOT NULL once there are rows. Add a “never blank” check instead.";

/** Which types a stored column may take. */
export function allowedTypes(stored: Column | undefined): ((type: string) => boolean) | undefined {
  return stored && !stored.guessed ? (type) => widens(stored.type, type) : undefined;
}

export function keyLock(stored: Structure | undefined): string | undefined {
  return stored?.key?.length
    ? "There are rows, and history follows each by this key, so it cannot change. To keep other columns unique too, add a check."
    : undefined;
}

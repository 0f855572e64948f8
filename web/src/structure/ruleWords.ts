import type { Check } from "./draft";

export const CHECK_WORDS: Record<Check["kind"], string> = {
  not_blank: "never blank",
  unique: "unique",
  one_of: "one of",
};

/** One of the values that a check allows. */
export function valueText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

// A json cell may hold a number with more digits than JSON.parse keeps.
import { answer } from "../api/client";

const DIGITS_ALWAYS_KEPT = 15;

const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };

function keepDigits(_: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? "";
  const isAltered =
    typeof value === "number" && source.length > DIGITS_ALWAYS_KEPT && String(value) !== source;
  return isAltered && rawJSON ? rawJSON(source) : value;
}

/**
 * For a call that gives cells, made with `parseAs: "text"`. Such a number is then no `number`, so
 * read cells with `cellText` and `cellNumber`.
 */
export async function exactAnswer<Answer>(call: Promise<{ data?: string }>): Promise<Answer> {
  return JSON.parse(await answer(call), keepDigits) as Answer;
}

/** A value as the server gave it, with every digit. */
export function cellText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/** Near enough to draw. */
export function cellNumber(value: unknown): number {
  return Number(cellText(value));
}

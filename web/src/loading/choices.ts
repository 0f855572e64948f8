// What a person may choose about a load.
import type { Body, Schemas } from "../api/types";
import { READING_FIELDS } from "./readingFields";

export type Inspection = Schemas["FilesInspectAnswer"];
export type Mode = NonNullable<Body<"datasets.load">["mode"]>;

/** How the files are read. Whatever is left out is detected. */
export type Reading = Omit<
  Body<"files.inspect">,
  "files" | "against" | "allow_missing" | "mode" | "key"
>;

/** Spread into the body of a load, beside `files`. */
export type Choices = Reading &
  Pick<Body<"datasets.load">, "mode" | "key" | "add_columns" | "allow_missing">;

export interface Cure {
  choices: Choices;
  /** Such as "Skip bad lines: yes". */
  words: string;
}

const LABELS: Record<string, string> = {
  ...Object.fromEntries(READING_FIELDS.map(({ name, label }) => [name, label])),
  mode: "Mode",
  allow_missing: "Leave missing columns blank",
  rename: "Read header as column",
  type: "Column type",
};

function curedValue(choices: Choices, name: string, text: string | undefined): unknown {
  if (text === undefined) return true;
  if (name === "null") return [...(choices.null ?? []), text];
  if (name === "rename" || name === "type") {
    const equals = text.lastIndexOf("=");
    return { ...choices[name], [text.slice(0, equals)]: text.slice(equals + 1) };
  }
  return name.startsWith("skip") ? Number(text) : text;
}

/** The choices that a refusal's command-line `flags` stand for, if the app has them all. */
export function cureOf(choices: Choices, flags: string[] = []): Cure | undefined {
  let cured = choices;
  const words: string[] = [];
  for (const [index, flag] of flags.entries()) {
    const [, no, spelling] = /^--(no-)?([a-z-]+)$/.exec(flag) ?? [];
    if (!spelling) continue;
    const name = spelling.replaceAll("-", "_");
    if (!LABELS[name]) return undefined;
    const text = /^--[a-z]/.test(flags[index + 1] ?? "") ? undefined : flags[index + 1];
    cured = { ...cured, [name]: no ? false : curedValue(cured, name, text) };
    words.push(`${LABELS[name]}: ${no ? "no" : (text ?? "yes")}`);
  }
  return words.length > 0 ? { choices: cured, words: words.join("; ") } : undefined;
}

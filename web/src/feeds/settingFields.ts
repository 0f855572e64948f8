// A feed's settings, as a form shows them.
import { READING_FIELDS } from "../loading/readingFields";
import type { Settings, Way } from "./feed";

export interface SettingField {
  name: keyof Settings;
  label: string;
  /** A kind of input, or the values to choose from with their labels. */
  input: "text" | "found" | "lines" | "sql" | "names" | "count" | "tick" | Record<string, string>;
  /** The ways that it bears on; by default all. */
  ways?: Way[];
  /** Whether the other settings leave it a use; by default always. */
  applies?: (settings: Settings) => boolean;
  /** What an empty one means, or an example. */
  example?: string;
  /** It is out of sight until more settings are asked for. */
  rare?: boolean;
}

export const SETTING_FIELDS: SettingField[] = [
  {
    name: "table",
    label: "Table",
    input: "found",
    ways: ["database", "capture"],
    applies: ({ query }) => query === undefined,
    example: "Test lists them",
  },
  {
    name: "query",
    label: "Query",
    input: "sql",
    ways: ["database"],
    applies: ({ query }) => query !== undefined,
    example: "One SELECT, in the source's own SQL",
  },
  { name: "topic", label: "Topic", input: "found", ways: ["kafka"], example: "May be set later" },
  {
    name: "pattern",
    label: "File names",
    input: "text",
    ways: ["files"],
    example: "All, or *.csv",
  },
  {
    name: "url",
    label: "URLs",
    input: "lines",
    ways: ["rest"],
    example: "One on each line, whole or relative to the address. With none, the address is read.",
  },
  {
    name: "records",
    label: "Path to the records",
    input: "text",
    ways: ["rest"],
    example: "Automatic, or such as $.data",
  },
  { name: "key", label: "Key", input: "names", example: "Columns that identify a row" },
  {
    name: "paging",
    label: "Paging",
    input: { link: "Link header", cursor: "Cursor", page: "Page number", offset: "Offset" },
    ways: ["rest"],
    example: "One page",
  },
  {
    name: "cursor_path",
    label: "Path to the cursor",
    input: "text",
    ways: ["rest"],
    applies: ({ paging }) => paging === "cursor",
    example: "Such as $.next",
  },
  {
    name: "page_param",
    label: "Page parameter",
    input: "text",
    ways: ["rest"],
    applies: ({ paging }) => paging !== undefined && paging !== "link",
    example: "cursor, page or offset",
  },
  {
    name: "first_page",
    label: "First page",
    input: "count",
    ways: ["rest"],
    applies: ({ paging }) => paging === "page" || paging === "offset",
    example: "Page 1, or offset 0",
  },
  {
    name: "watermark",
    label: "Watermark column",
    input: "text",
    ways: ["database", "rest"],
    example: "To fetch only newer rows",
  },
  {
    name: "watermark_param",
    label: "Watermark parameter",
    input: "text",
    ways: ["rest"],
    applies: ({ watermark }) => Boolean(watermark),
    example: "Such as since",
  },
  {
    name: "mode",
    label: "Mode",
    input: { replace: "Replace", append: "Append", upsert: "Upsert" },
    ways: ["database", "rest", "web_file", "files"],
    example: "As is usual for the source",
    rare: true,
  },
  {
    name: "timeout_seconds",
    label: "Time-out in seconds",
    input: "count",
    ways: ["rest", "web_file"],
    example: "60",
    rare: true,
  },
  {
    name: "batch_rows",
    label: "Records in a batch",
    input: "count",
    ways: ["capture", "kafka"],
    example: "100,000",
    rare: true,
  },
  {
    name: "batch_seconds",
    label: "Seconds for a batch",
    input: "count",
    ways: ["capture", "kafka"],
    example: "2",
    rare: true,
  },
  {
    name: "skip_lost",
    label: "Go on past messages that expired unread",
    input: "tick",
    ways: ["kafka"],
    rare: true,
  },
  { name: "add_columns", label: "Add a column for each new field", input: "tick", rare: true },
  { name: "allow_missing", label: "Leave missing columns blank", input: "tick", rare: true },
];

export const readsFiles = (way: Way): boolean => way === "files" || way === "web_file";

export function fieldsFor(way: Way, settings: Settings): SettingField[] {
  return SETTING_FIELDS.filter(
    ({ ways, applies }) => (ways?.includes(way) ?? true) && (applies?.(settings) ?? true),
  );
}

/** Without what the form has hidden since it was typed, which the server would refuse. */
export function settingsFor(way: Way, settings: Settings): Settings {
  const shown = [...fieldsFor(way, settings), ...(readsFiles(way) ? READING_FIELDS : [])];
  const hidden = SETTING_FIELDS.filter(({ name }) => !shown.some((field) => field.name === name));
  return {
    ...settings,
    url: settings.url?.map((url) => url.trim()).filter(Boolean),
    capture: way === "capture",
    ...Object.fromEntries(hidden.map(({ name }) => [name, undefined])),
  };
}

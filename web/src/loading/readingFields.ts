// The reading options, as a form shows them.
import type { Reading } from "./choices";

type Format = NonNullable<Reading["format"]>;

export interface ReadingField {
  name: Exclude<keyof Reading, "rename" | "type">;
  label: string;
  /** A kind of input, or the values to choose from with their labels. */
  input: "text" | "texts" | "count" | "tick" | "yes or no" | Record<string, string>;
  /** The formats that it bears on; by default all. */
  formats?: Format[];
  example?: string;
}

const DELIMITED: Format[] = ["csv", "tsv"];
const GRIDS: Format[] = [...DELIMITED, "xlsx"];
const JSON_FORMATS: Format[] = ["json", "jsonl"];

export const READING_FIELDS: ReadingField[] = [
  {
    name: "format",
    label: "Format",
    input: {
      csv: "CSV",
      tsv: "TSV",
      json: "JSON",
      jsonl: "JSON lines",
      parquet: "Parquet",
      arrow: "Arrow",
      xlsx: "Excel workbook",
    },
  },
  { name: "sheet", label: "Sheet", input: "text", formats: ["xlsx"] },
  { name: "records", label: "Path to the records", input: "text", formats: JSON_FORMATS },
  { name: "encoding", label: "Encoding", input: "text", formats: [...DELIMITED, ...JSON_FORMATS] },
  { name: "delimiter", label: "Delimiter", input: "text", formats: DELIMITED },
  { name: "quote", label: "Quote", input: "text", formats: DELIMITED },
  { name: "escape", label: "Escape", input: "text", formats: DELIMITED },
  { name: "header", label: "First row is a header", input: "yes or no", formats: GRIDS },
  { name: "multiline", label: "Cells may span lines", input: "yes or no", formats: DELIMITED },
  { name: "skip", label: "Lines to skip at the top", input: "count", formats: GRIDS },
  { name: "skip_footer", label: "Lines to skip at the end", input: "count", formats: GRIDS },
  { name: "decimal", label: "Decimal mark", input: { ".": "Point", ",": "Comma" } },
  { name: "date_format", label: "Date format", input: "text", example: "dmy, mdy or %d/%m/%Y" },
  { name: "zone", label: "Time zone", input: "text", example: "Such as Europe/Berlin" },
  {
    name: "ambiguous_time",
    label: "When clocks change",
    input: { earlier: "Take the earlier time", later: "Take the later time" },
    example: "Refuse an unclear time",
  },
  { name: "null", label: "Text to read as null", input: "texts", example: "Type, then Enter" },
  { name: "skip_first_row", label: "Skip the row below the header", input: "tick", formats: GRIDS },
  { name: "skip_bad_lines", label: "Skip bad lines", input: "tick", formats: DELIMITED },
  { name: "pad_short_lines", label: "Pad short lines", input: "tick", formats: DELIMITED },
];

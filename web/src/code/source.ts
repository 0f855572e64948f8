// Reading and saving the one file of a code asset.
import { answer, api } from "../api/client";
import { refuse } from "../api/error";
import type { Dataset, Outcome } from "../api/types";
import { sendFile, type Sending } from "../api/upload";
import { formatBytes } from "../ui/format";

export const LANGUAGE_NAMES = { sql: "SQL", python: "Python" };
export type Language = keyof typeof LANGUAGE_NAMES;

// As the server has it. A larger file is never read into the page.
const MOST_BYTES = 1024 * 1024;

export function languageOf(fileName: string): Language | undefined {
  if (/\.sql$/i.test(fileName)) return "sql";
  return /\.py$/i.test(fileName) ? "python" : undefined;
}

/** Refuses a file that the editor would damage, or that is too large. */
export async function textOf(file: File): Promise<string> {
  if (file.size > MOST_BYTES) {
    const message = `${file.name} is larger than the ${formatBytes(MOST_BYTES)} that code may have.`;
    throw refuse("too_large", message, "Keep it in a dataset of files instead.");
  }
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refuse(
      "bad_text",
      `${file.name} is not UTF-8 text.`,
      "Save it as UTF-8, and add it again.",
    );
  }
}

export interface Source {
  path: string;
  version: number;
  text: string;
}

/** Null if that version has no file. */
export async function fetchSource(name: string, version: number): Promise<Source | null> {
  const path = { name };
  const at = String(version);
  const listing = api.GET("/datasets/{name}/objects", { params: { path, query: { at } } });
  const [object] = (await answer(listing)).objects;
  if (!object) return null;
  const params = { path, query: { at, path: object.path } };
  const content = await answer(
    api.GET("/datasets/{name}/objects/content", { params, parseAs: "blob" }),
  );
  return { path: object.path, version, text: await textOf(new File([content], object.path)) };
}

/** Makes `file` the version after `version`. Refuses if someone else has made one since. */
export function saveCode(
  { name, version }: Pick<Dataset, "name" | "version">,
  file: File,
  sending?: Sending,
): Promise<Outcome> {
  const query = { file_name: file.name, if_version: String(version) };
  return sendFile("POST", `/datasets/${name}/push`, query, file, sending);
}

import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { example } from "./server.ts";

export function exampleText(name: string): string {
  return readFileSync(example(name), "utf8");
}

/** Drops files on an element, as from a file manager. `files` has each one's content by name. */
export async function dropFiles(
  target: Locator,
  files: Record<string, string | Buffer>,
): Promise<void> {
  const contents = Object.entries(files).map(([name, bytes]) => ({
    name,
    bytes: [...Buffer.from(bytes)],
  }));
  const dataTransfer = await target.evaluateHandle((_, all) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, contents);
  await target.dispatchEvent("dragover", { dataTransfer });
  await target.dispatchEvent("drop", { dataTransfer });
}

// What each kind of dataset can do.
import type { Dataset } from "../api/types";

/** Whether it has a structure of its own, and rows that are loaded or fed. */
export function isTable({ kind }: { kind: string }): boolean {
  return kind === "delta" || kind === "kafka" || kind === "rest";
}

export function holdsRows({ kind }: { kind: string }): boolean {
  return isTable({ kind }) || kind === "derived";
}

/** Whether the user may load, edit or restore it. Only its query writes a derived dataset. */
export function takesWrites(dataset: Pick<Dataset, "kind" | "permissions">): boolean {
  return dataset.kind !== "derived" && dataset.permissions.includes("write");
}

// What each kind of dataset can do.
import type { Dataset } from "../api/types";

export function holdsRows({ kind }: { kind: string }): boolean {
  return kind === "delta" || kind === "derived";
}

/** Whether the user may load, edit or restore it. Only its query writes a derived dataset. */
export function takesWrites(dataset: Pick<Dataset, "kind" | "permissions">): boolean {
  return dataset.kind !== "derived" && dataset.permissions.includes("write");
}

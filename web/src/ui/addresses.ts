import type { DatasetSummary } from "../api/types";

/** A dataset's page. A code asset has no tabs. */
export function datasetAddress(
  { name, kind }: Pick<DatasetSummary, "name" | "kind">,
  tab = "overview",
): string {
  return kind === "code" ? `/code/${name}` : `/datasets/${name}/${tab}`;
}

/** With no id, the top of the tree. */
export function collectionAddress(id?: string): string {
  return id ? `/collections/${id}` : "/";
}

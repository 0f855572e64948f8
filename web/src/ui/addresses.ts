import type { DatasetSummary } from "../api/types";

/** A dataset's page. A code asset's first tab stands for both overview and data. */
export function datasetAddress(
  { name, kind }: Pick<DatasetSummary, "name" | "kind">,
  tab = "overview",
): string {
  if (kind !== "code") return `/datasets/${name}/${tab}`;
  return tab === "overview" || tab === "data" ? `/code/${name}` : `/code/${name}/${tab}`;
}

/** With no id, the top of the tree. */
export function collectionAddress(id?: string): string {
  return id ? `/collections/${id}` : "/";
}

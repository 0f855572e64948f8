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

/** The page of anything that has a name. Entities and links open in the ontology's editor. */
export function addressOf({ name, kind }: { name: string; kind: string }): string {
  if (kind === "view" || kind === "metric") return `/${kind}s/${name}`;
  if (kind === "entity" || kind === "link") return `/ontology?${kind}=${name}`;
  return datasetAddress({ name, kind: kind === "code" ? kind : "delta" });
}

export function lineageAddress(name: string): string {
  return `/lineage/${name}`;
}

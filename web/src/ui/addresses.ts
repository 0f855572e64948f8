interface Named {
  name: string;
  kind: string;
}

/** Whether it names data that stays where it is. */
export const isCataloged = (kind: string): boolean =>
  ["source", "virtual_folder", "linked", "data_object"].includes(kind);

/** A tab of the page of something cataloged, or of the resource at `path` in it. */
export function catalogAddress(place: { name: string; path?: string }, tab = "overview"): string {
  const { name, path } = place;
  return `/catalog/${name}/${tab}${path ? `?${new URLSearchParams({ path })}` : ""}`;
}

/** A tab of the page of any kind but a metric. A code asset's first stands for overview and data. */
export function datasetAddress({ name, kind }: Named, tab = "overview"): string {
  if (isCataloged(kind)) return catalogAddress({ name }, tab);
  if (kind === "view") return tab === "overview" ? `/views/${name}` : `/views/${name}/${tab}`;
  if (kind === "entity" || kind === "link") {
    return tab === "overview" ? `/ontology?${kind}=${name}` : `/ontology/${name}/${tab}`;
  }
  if (kind !== "code") return `/datasets/${name}/${tab}`;
  return tab === "overview" || tab === "data" ? `/code/${name}` : `/code/${name}/${tab}`;
}

/** With no id, the top of the tree. */
export function collectionAddress(id?: string): string {
  return id ? `/collections/${id}` : "/";
}

/** The page of anything that has a name. Entities and links open in the ontology's editor. */
export function addressOf({ name, kind }: Named): string {
  if (kind === "metric") return `/metrics/${name}`;
  return datasetAddress({ name, kind });
}

export function lineageAddress(name: string): string {
  return `/lineage/${name}`;
}

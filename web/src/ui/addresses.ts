interface Named {
  name: string;
  kind: string;
}

/** A tab of the page of any kind but a metric. A code asset's first stands for overview and data. */
export function datasetAddress({ name, kind }: Named, tab = "overview"): string {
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

// The collections as a tree. A top-level one is called a collection, and any under it a folder.
import type { Collection } from "../api/types";

/** From the top down to the collection itself; empty if it is unknown. */
export function trailTo(collections: Collection[], id?: string): Collection[] {
  const found = collections.find((collection) => collection.id === id);
  return found ? [...trailTo(collections, found.parent_id), found] : [];
}

/** By the parent's id, which is empty at the top. */
export function byParent(collections: Collection[]): Map<string, Collection[]> {
  return Map.groupBy(collections, ({ parent_id }) => parent_id);
}

/** The ids of a collection and of every folder under it. */
export function idsWithin(collections: Collection[], id: string): Set<string> {
  const children = byParent(collections);
  const ids = new Set([id]);
  for (const each of ids) children.get(each)?.forEach((child) => ids.add(child.id));
  return ids;
}

export function nounFor({ parent_id }: Pick<Collection, "parent_id">): string {
  return parent_id ? "folder" : "collection";
}

export const EDITOR_ADDRESS = "/ontology";

/** The editor, starting an entity of that dataset. */
export function newEntityAddress(dataset: string): string {
  return `${EDITOR_ADDRESS}?dataset=${dataset}`;
}

export function instancesAddress(entity: string): string {
  return `${EDITOR_ADDRESS}/${entity}`;
}

export function instanceAddress(entity: string, key: string[]): string {
  const search = new URLSearchParams(key.map((value) => ["key", value]));
  return `${instancesAddress(entity)}/instance?${search}`;
}

// Guesses at a link's columns, from relationships and else from columns of the same name.
import type { Dataset } from "../api/types";
import { columnsOf } from "./sources";
import type { Entity } from "./useOntology";

export interface End {
  entity?: Entity;
  source?: Dataset;
}

type Pair = [from: string[], to: string[]];

/** Each set of `holder`'s columns that may hold the key of that end, the likeliest first. */
function pointers(holder: Dataset | undefined, { entity, source }: End): string[][] {
  if (!holder?.structure || !entity) return [];
  const { dataset, key } = entity.entity;
  const isDatasetsKey = String(key) === String(source?.structure?.key);
  const declared = holder.structure.relationships
    .filter(({ to }) => to === dataset && isDatasetsKey)
    .map(({ columns }) => columns);
  // Two datasets that each call their own key `id` do not point at each other.
  const isAlike =
    key.every((column) => columnsOf(holder).includes(column)) &&
    String(key) !== String(holder.structure.key);
  return isAlike ? [...declared, key] : declared;
}

export function likelyColumns(from: End, to: End): Pair {
  const keyOf = ({ entity }: End): string[] => entity?.entity.key ?? [];
  const [forward] = pointers(from.source, to);
  const [backward] = pointers(to.source, from);
  if (!forward && backward) return [keyOf(from), backward];
  return [forward ?? [], keyOf(to)];
}

export function likelyColumnsThrough(through: Dataset | undefined, from: End, to: End): Pair {
  const [first = []] = pointers(through, from);
  return [first, pointers(through, to).find((other) => String(other) !== String(first)) ?? []];
}

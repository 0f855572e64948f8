// What is filed in collections: datasets, and the views and metrics beside them.
import type { Model } from "../api/models";
import type { DatasetSummary } from "../api/types";
import { isCataloged } from "../ui/addresses";

export interface Item extends Omit<DatasetSummary, "kind"> {
  kind: DatasetSummary["kind"] | "view" | "metric";
}

export type ModelItem = Item & Omit<Model, "kind">;

export const isFiled = ({ kind }: Model): boolean => kind === "view" || kind === "metric";

/** Whether it has data, and so versions, of its own. */
export const isStored = ({ kind }: { kind: string }): boolean =>
  !isCataloged(kind) && !["view", "metric", "entity", "link"].includes(kind);

/** For a view or a metric. */
export function itemOf(model: Model): ModelItem {
  return {
    ...model,
    kind: model.kind === "view" ? "view" : "metric",
    description: model.metric?.description || model.description,
    status: model.approved ? "available" : "pending",
    freshness: "unknown",
    updated_at: model.created_at,
    version: 0,
    structure_version: 0,
    rows: 0,
  };
}

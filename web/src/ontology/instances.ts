// Reading an entity's instances: all of them, one, or those that a link leads to.
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { cellText, exactAnswer } from "../rows/exactAnswer";

export type Instances = Schemas["EntitiesInstancesAnswer"];

interface Window {
  limit?: number;
  offset?: number;
}

export function fetchInstances(
  name: string,
  query: Window & { key?: string[]; find?: string },
): Promise<Instances> {
  const params = { path: { name }, query };
  return exactAnswer(api.GET("/entities/{name}/instances", { params, parseAs: "text" }));
}

export function followLink(
  name: string,
  query: Window & { key: string[]; backward: boolean },
): Promise<Instances> {
  const params = { path: { name }, query };
  return exactAnswer(api.GET("/entity-links/{name}/instances", { params, parseAs: "text" }));
}

export function cellOf({ columns }: Instances, row: unknown[], column: string): unknown {
  return row[columns.findIndex(({ name }) => name === column)];
}

export function keyOf(instances: Instances, row: unknown[]): string[] {
  return instances.key.map((column) => cellText(cellOf(instances, row, column)));
}

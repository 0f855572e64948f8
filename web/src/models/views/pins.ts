// Which versions a view reads, as a form holds it and as the API takes it.
import type { Body } from "../../api/types";
import type { QueryAnswer } from "../../sql/runQuery";

type Versions = Record<string, number | string>;

export interface Pins {
  to: "latest" | "versions" | "moment";
  /** By dataset. An empty one stands for its version now. */
  versions: Versions;
  /** In the browser's zone. */
  moment: string;
}

export const pinsAt = (to: Pins["to"], versions: Versions): Pins => ({ to, versions, moment: "" });

export const isComplete = ({ to, moment }: Pins): boolean => to !== "moment" || moment !== "";

/** Those that can be pinned: what another pinned view reads, as VIEW/DATASET, cannot. */
export function inputsOf({ datasets }: QueryAnswer): string[] {
  return Object.keys(datasets).filter((name) => !name.includes("/"));
}

export function pinningOf(pins: Pins): Pick<Body<"views.save">, "pin" | "at" | "as_of"> {
  if (pins.to === "latest") return {};
  if (pins.to === "moment") return { as_of: new Date(pins.moment).toISOString() };
  const stated = Object.entries(pins.versions).filter(([, version]) => version !== "");
  return { pin: true, at: Object.fromEntries(stated.map(([name, at]) => [name, String(at)])) };
}

// A file in Quick add, and what is to become of it.
import type { Tracking } from "../uploads/transfers";

export interface Arrival {
  id: number;
  file: File;
  /** What its dataset's name is made from. */
  idea: string;
}

export interface Plan {
  name: string;
  kind: "delta" | "code";
  carryOut: (collection: string, tracking: Tracking) => Promise<unknown>;
}

export interface ArrivalProps {
  arrival: Arrival;
  /** It is the only one, so its preview shows from the start. */
  isAlone: boolean;
  /** Why its plan did not work. */
  failure: unknown;
  isCreating: boolean;
  /** With no plan, it is left out when the others are created. */
  onPlan: (id: number, plan?: Plan) => void;
  onRetry: () => void;
  onRemove: () => void;
}

const EXTENSION = /(?<=.)\.[a-z0-9]+(\.(gz|zst|zip))?$/i;

/** `earlier` with more files, each with an idea of its own: orders.json is orders_2. */
export function withFiles(earlier: Arrival[], files: File[]): Arrival[] {
  const all = [...earlier];
  for (const file of files) {
    const stem = file.name.replace(EXTENSION, "").toLowerCase();
    const taken = new Set(all.map(({ idea }) => idea));
    let idea = stem;
    for (let number = 2; taken.has(idea); number += 1) idea = `${stem}_${number}`;
    all.push({ id: (all.at(-1)?.id ?? 0) + 1, file, idea });
  }
  return all;
}

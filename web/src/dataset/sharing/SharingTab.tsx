import type { ReactNode } from "react";
import type { Dataset } from "../../api/types";
import { SharingPanel } from "../../sharing/SharingPanel";
import { holdsRows } from "../kinds";

export function SharingTab({ dataset }: { dataset: Dataset }): ReactNode {
  const held = dataset.permissions;
  const mayRestrict = holdsRows(dataset) && held.includes("restrict");
  return (
    <SharingPanel
      place={{ dataset: dataset.name }}
      held={held}
      policyColumns={mayRestrict ? dataset.structure?.columns.map(({ name }) => name) : undefined}
    />
  );
}

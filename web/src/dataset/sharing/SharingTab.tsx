import type { ReactNode } from "react";
import type { Dataset } from "../../api/types";
import { SharingPanel } from "../../sharing/SharingPanel";

export function SharingTab({ dataset }: { dataset: Dataset }): ReactNode {
  const held = dataset.permissions;
  const mayRestrict = dataset.kind === "delta" && held.includes("restrict");
  return (
    <SharingPanel
      place={{ dataset: dataset.name }}
      held={held}
      policyColumns={mayRestrict ? dataset.structure?.columns.map(({ name }) => name) : undefined}
    />
  );
}

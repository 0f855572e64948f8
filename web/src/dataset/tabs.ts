import { type ComponentType, lazy } from "react";
import type { Dataset, Permission } from "../api/types";

export interface Tab<Subject = Dataset> {
  /** The last part of its address. */
  path: string;
  label: string;
  /** It is not offered to those who lack this. */
  needs: Permission;
  Content: ComponentType<{ dataset: Subject }>;
}

type Content = Tab["Content"];

const onDemand = (load: () => Promise<Content>): Content =>
  lazy(async () => ({ default: await load() }));

export const TABS: Tab[] = [
  {
    path: "overview",
    label: "Overview",
    needs: "read",
    Content: onDemand(async () => (await import("./overview/OverviewTab")).OverviewTab),
  },
  {
    path: "schema",
    label: "Schema",
    needs: "read",
    Content: onDemand(async () => (await import("./schema/SchemaTab")).SchemaTab),
  },
  {
    path: "data",
    label: "Data",
    needs: "read",
    Content: onDemand(async () => (await import("./data/DataTab")).DataTab),
  },
  {
    path: "tags",
    label: "Tags",
    needs: "read",
    Content: onDemand(async () => (await import("./tags/TagsTab")).TagsTab),
  },
  {
    path: "history",
    label: "Version history",
    needs: "read",
    Content: onDemand(async () => (await import("./history/HistoryTab")).HistoryTab),
  },
  {
    path: "integrations",
    label: "Integrations",
    needs: "write",
    Content: onDemand(async () => (await import("../feeds/IntegrationsTab")).IntegrationsTab),
  },
  {
    path: "sharing",
    label: "Sharing and permissions",
    needs: "share",
    Content: onDemand(async () => (await import("./sharing/SharingTab")).SharingTab),
  },
  {
    path: "policy",
    label: "Data access policy",
    needs: "restrict",
    Content: onDemand(async () => (await import("./policy/PolicyTab")).PolicyTab),
  },
  {
    path: "used-by",
    label: "Used by",
    needs: "read",
    Content: onDemand(async () => (await import("./usedby/UsedByTab")).UsedByTab),
  },
];

// How each kind of named thing looks, wherever kinds are mixed.
import {
  type Icon,
  IconApi,
  IconArrowsSplit2,
  IconChartBar,
  IconCode,
  IconCube,
  IconDatabase,
  IconEye,
  IconFile,
  IconFiles,
  IconFolder,
  IconFolderStar,
  IconLayersLinked,
  IconLink,
  IconPlugConnected,
  IconServer,
  IconStack2,
  IconTable,
  IconTopologyStar3,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import { sentenceCase } from "./format";

const ICONS: Record<string, Icon> = {
  derived: IconArrowsSplit2,
  object: IconFiles,
  code: IconCode,
  source: IconServer,
  virtual_folder: IconFolderStar,
  folder: IconFolder,
  database: IconDatabase,
  file_set: IconStack2,
  linked: IconLayersLinked,
  data_object: IconTopologyStar3,
  view: IconEye,
  metric: IconChartBar,
  entity: IconCube,
  link: IconLink,
  file: IconFile,
  kafka: IconTopologyStar3,
  rest: IconApi,
  connector: IconPlugConnected,
};

const LABELS: Record<string, string> = {
  derived: "Derived dataset",
  object: "Object dataset",
  kafka: "Kafka dataset",
  rest: "REST dataset",
  linked: "Linked dataset",
};

export function kindLabel(kind: string): string {
  return LABELS[kind] ?? sentenceCase(kind);
}

export function KindIcon({ kind, size = 16 }: { kind: string; size?: number }): ReactNode {
  const Picture = ICONS[kind] ?? IconTable;
  return <Picture size={size} stroke={1.6} style={{ flex: "none" }} aria-hidden />;
}

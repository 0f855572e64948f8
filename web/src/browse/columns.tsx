// The columns of the dataset grid.
import { Anchor, Badge, Group, Text, Tooltip, useMatches, VisuallyHidden } from "@mantine/core";
import { IconCode, IconFiles, IconTable } from "@tabler/icons-react";
import type { ColumnDef } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { DatasetSummary } from "../api/types";
import { datasetAddress } from "../ui/addresses";
import { FreshnessBadge } from "../ui/badges";
import { counted, formatCount, sentenceCase } from "../ui/format";
import { Time } from "../ui/Time";
import { DatasetMenu } from "./DatasetMenu";

export const KINDS = {
  delta: { label: "Table", Icon: IconTable },
  object: { label: "Files", Icon: IconFiles },
  code: { label: "Code", Icon: IconCode },
};

function Faint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text span inherit c="dimmed" truncate>
      {children}
    </Text>
  );
}

function name(dataset: DatasetSummary): ReactNode {
  const { label, Icon } = KINDS[dataset.kind];
  const title = [dataset.name, dataset.alias, dataset.description].filter(Boolean).join("\n");
  return (
    <Group gap={8} wrap="nowrap" title={title}>
      <Icon size={16} stroke={1.6} role="img" aria-label={label} style={{ flex: "none" }} />
      <Text span inherit truncate c="dimmed">
        <Anchor component={Link} to={datasetAddress(dataset)} inherit fw={600} c="bright" mr={8}>
          {dataset.name}
        </Anchor>
        {dataset.alias}
      </Text>
    </Group>
  );
}

function status({ status, damage }: DatasetSummary): ReactNode {
  if (damage) {
    return (
      <Tooltip label={damage}>
        <Badge color="red" tabIndex={0}>
          Damaged
        </Badge>
      </Tooltip>
    );
  }
  if (status === "available") return <Faint>Available</Faint>;
  return <Badge color={status === "failed" ? "red" : "yellow"}>{sentenceCase(status)}</Badge>;
}

function rows({ id, kind, rows }: DatasetSummary): ReactNode {
  if (!id || kind === "code") return null;
  return kind === "object" ? counted(rows, "file") : formatCount(rows);
}

function freshness({ id, kind, freshness }: DatasetSummary): ReactNode {
  if (!id || kind === "code") return null;
  return freshness === "unknown" ? (
    <Faint>Unknown</Faint>
  ) : (
    <FreshnessBadge freshness={freshness} />
  );
}

function FirstTags({ tags }: { tags: string[] }): ReactNode {
  const shown = useMatches({ base: 1, lg: 2 }, { getInitialValueInEffect: false });
  return (
    <Group gap={4} wrap="nowrap" title={tags.join(", ")}>
      {tags.slice(0, shown).map((tag) => (
        <Badge key={tag} variant="default">
          {tag}
        </Badge>
      ))}
      {tags.length > shown && (
        <Text span size="xs" c="dimmed">
          +{tags.length - shown}
        </Text>
      )}
    </Group>
  );
}

/** With no `width`, it takes what the others leave. */
function column(
  field: keyof DatasetSummary,
  header: string,
  show: (dataset: DatasetSummary) => ReactNode,
  width?: string,
): ColumnDef<DatasetSummary> {
  return { accessorKey: field, header, meta: { width }, cell: ({ row }) => show(row.original) };
}

export const COLUMNS: ColumnDef<DatasetSummary>[] = [
  column("name", "Name", name),
  column("collection", "Collection", ({ collection }) => <Faint>{collection}</Faint>, "14%"),
  column("status", "Status", status, "92px"),
  column("rows", "Rows", rows, "104px"),
  column("freshness", "Freshness", freshness, "104px"),
  {
    ...column("tags", "Tags", ({ tags }) => <FirstTags tags={tags} />, "18%"),
    enableSorting: false,
  },
  column(
    "updated_at",
    "Updated",
    ({ updated_at }) => (
      <Faint>
        <Time at={updated_at} />
      </Faint>
    ),
    "124px",
  ),
  {
    id: "actions",
    header: () => <VisuallyHidden>Actions</VisuallyHidden>,
    meta: { width: "40px" },
    cell: ({ row }) => row.original.id && <DatasetMenu dataset={row.original} />,
  },
];

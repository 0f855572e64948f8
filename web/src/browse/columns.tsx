// The columns of the dataset grid.
import { Anchor, Badge, Group, Text, Tooltip, useMatches, VisuallyHidden } from "@mantine/core";
import type { ColumnDef } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { addressOf } from "../ui/addresses";
import { FreshnessBadge, PrivateBadge } from "../ui/badges";
import { counted, formatCount, sentenceCase } from "../ui/format";
import { KindIcon } from "../ui/kinds";
import { Time } from "../ui/Time";
import { DatasetMenu } from "./DatasetMenu";
import { isStored, type Item } from "./items";

export const KINDS: Record<Item["kind"], string> = {
  delta: "Table",
  kafka: "Kafka",
  rest: "REST",
  derived: "Derived",
  object: "Files",
  code: "Code",
  view: "View",
  metric: "Metric",
};

function Faint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text span inherit c="dimmed" truncate>
      {children}
    </Text>
  );
}

function name(dataset: Item): ReactNode {
  const title = [dataset.name, dataset.alias, dataset.description].filter(Boolean).join("\n");
  return (
    <Group gap={8} wrap="nowrap" title={title}>
      <Group role="img" aria-label={KINDS[dataset.kind]} flex="none">
        <KindIcon kind={dataset.kind} />
      </Group>
      <Text span inherit truncate c="dimmed">
        <Anchor component={Link} to={addressOf(dataset)} inherit fw={600} c="bright" mr={8}>
          {dataset.name}
        </Anchor>
        {dataset.alias}
      </Text>
      {dataset.private && <PrivateBadge />}
    </Group>
  );
}

function status({ status, damage }: Item): ReactNode {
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

function rows(item: Item): ReactNode {
  const { id, kind, rows } = item;
  if (!isStored(item)) return <Faint>{KINDS[kind]}</Faint>;
  if (!id || kind === "code") return null;
  return kind === "object" ? counted(rows, "file") : formatCount(rows);
}

function freshness(item: Item): ReactNode {
  const { id, kind, freshness } = item;
  if (!id || kind === "code" || !isStored(item)) return null;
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
  field: keyof Item,
  header: string,
  show: (dataset: Item) => ReactNode,
  width?: string,
): ColumnDef<Item> {
  return { accessorKey: field, header, meta: { width }, cell: ({ row }) => show(row.original) };
}

export const COLUMNS: ColumnDef<Item>[] = [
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

import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { arrayMove, SortableContext, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { Button, Group, Table, VisuallyHidden } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import { ColumnRow } from "./ColumnRow";
import { type Draft, type Structure, userOf, withNewColumn } from "./draft";
import classes from "./structure.module.css";
import { useColumnPage } from "./useColumnPage";
import type { StructureDraft } from "./useStructureDraft";

const DRAG_START = { activationConstraint: { distance: 3 } };

function removalLock(draft: Draft, id: string): string | undefined {
  const user = userOf(draft, id);
  if (user) return `It cannot be removed while ${user} uses it.`;
  return draft.columns.length === 1 ? "A dataset needs at least one column." : undefined;
}

interface ColumnTableProps {
  editing: StructureDraft;
  stored?: Structure;
}

export function ColumnTable({ editing, stored }: ColumnTableProps): ReactNode {
  const { draft, change, nameFaults } = editing;
  const { shown, reveal, searchBox, pager } = useColumnPage(draft.columns);
  const [lastMove, setLastMove] = useState("");
  const sensors = useSensors(useSensor(PointerSensor, DRAG_START));
  const storedColumns = useMemo(
    () => new Map(stored?.columns.map((column) => [column.name, column])),
    [stored],
  );

  // Both stay the same while a cell is typed in, so that only its row is drawn again.
  const shownIds = JSON.stringify(shown.map(({ id }) => id));
  const items = useMemo(() => JSON.parse(shownIds) as string[], [shownIds]);
  const columns = useRef(draft.columns);
  columns.current = draft.columns;

  const positionOf = (id: unknown): number => draft.columns.findIndex((other) => other.id === id);
  const move = useCallback(
    (id: string, steps: number) => {
      const count = columns.current.length;
      const from = columns.current.findIndex((column) => column.id === id);
      const to = Math.min(Math.max(from + steps, 0), count - 1);
      setLastMove(`${columns.current[from]?.name} is now column ${to + 1} of ${count}.`);
      change((old) => ({ ...old, columns: arrayMove(old.columns, from, to) }));
      reveal(to);
    },
    [change, reveal],
  );

  return (
    <div>
      {searchBox && <Group mb="xs">{searchBox}</Group>}
      <DndContext
        sensors={sensors}
        collisionDetection={closestCenter}
        onDragEnd={({ active, over }) => {
          if (over) move(String(active.id), positionOf(over.id) - positionOf(active.id));
        }}
      >
        <Table.ScrollContainer minWidth={740} type="native">
          <Table
            aria-label="Columns"
            className={classes.columns}
            horizontalSpacing={2}
            verticalSpacing={2}
          >
            <Table.Thead className={classes.head}>
              <Table.Tr h={32}>
                <Table.Th w={26}>
                  <VisuallyHidden>Order</VisuallyHidden>
                </Table.Th>
                <Table.Th px="sm" w="22%">
                  Name
                </Table.Th>
                <Table.Th px="sm">Alias</Table.Th>
                <Table.Th px="sm">Description</Table.Th>
                <Table.Th px="sm" w={{ base: 205, md: 250 }}>
                  Type
                </Table.Th>
                <Table.Th px="sm" w={stored?.columns.some(({ guessed }) => guessed) ? 160 : 92}>
                  Nulls
                </Table.Th>
                <Table.Th w={28}>
                  <VisuallyHidden>Remove</VisuallyHidden>
                </Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              <SortableContext items={items} strategy={verticalListSortingStrategy}>
                {shown.map((column) => (
                  <ColumnRow
                    key={column.id}
                    column={column}
                    stored={storedColumns.get(column.id)}
                    hasRows={!!stored}
                    inKey={draft.key.includes(column.id)}
                    removalLock={removalLock(draft, column.id)}
                    fault={nameFaults.get(column.id)}
                    change={change}
                    onMove={move}
                  />
                ))}
              </SortableContext>
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      </DndContext>
      <VisuallyHidden aria-live="polite">{lastMove}</VisuallyHidden>
      <Group mt="xs">
        <Button
          size="xs"
          variant="light"
          leftSection={<IconPlus size={14} aria-hidden />}
          onClick={() => {
            change(withNewColumn);
            reveal(draft.columns.length);
          }}
        >
          Add column
        </Button>
        {pager}
      </Group>
    </div>
  );
}

import { useSortable } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { ActionIcon, Table } from "@mantine/core";
import { IconGripVertical } from "@tabler/icons-react";
import type { KeyboardEvent, ReactNode } from "react";
import { flushSync } from "react-dom";
import classes from "./structure.module.css";

const STEPS: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

interface MovableRowProps {
  id: string;
  /** What a screen reader calls it. */
  called: string;
  onMove: (id: string, steps: number) => void;
  /** Its other cells, which a move does not draw again. */
  children: ReactNode;
}

/** A table row with a handle, by which it is dragged or moved with the keys. */
export function MovableRow({ id, called, onMove, children }: MovableRowProps): ReactNode {
  const { setNodeRef, listeners, transform, transition, isDragging } = useSortable({ id });
  const moveByKey = (event: KeyboardEvent): void => {
    const steps = STEPS[event.key];
    if (!steps) return;
    event.preventDefault();
    flushSync(() => onMove(id, steps));
    event.currentTarget.scrollIntoView({ block: "nearest" });
  };
  return (
    <Table.Tr
      ref={setNodeRef}
      data-dragging={isDragging || undefined}
      style={{ transform: CSS.Translate.toString(transform), transition }}
    >
      <Table.Td>
        <ActionIcon
          size="sm"
          display="flex"
          className={classes.handle}
          aria-label={`Move ${called}`}
          aria-keyshortcuts={Object.keys(STEPS).join(" ")}
          title="Drag, or use the arrow keys, Home and End"
          {...listeners}
          onKeyDown={moveByKey}
        >
          <IconGripVertical size={15} />
        </ActionIcon>
      </Table.Td>
      {children}
    </Table.Tr>
  );
}

import { Button, Group, Pill, Popover } from "@mantine/core";
import { IconFilter } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Heading } from "../../rows/columnTypes";
import { FilterForm } from "./FilterForm";
import { describeFilter, type Filter } from "./filters";
import { useViewState } from "./useViewState";

const MOST_FILTERS = 20;

export function AddFilter({ columns }: { columns: Heading[] }): ReactNode {
  const [{ filters }, change] = useViewState();
  const [isOpen, setOpen] = useState(false);
  const add = (filter: Filter) => {
    setOpen(false);
    change({ filters: [...filters, filter] });
  };
  return (
    <Popover
      opened={isOpen}
      onDismiss={() => setOpen(false)}
      position="bottom-start"
      width={280}
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconFilter size={15} />}
          onClick={() => setOpen(!isOpen)}
        >
          Filter
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        {filters.length < MOST_FILTERS ? (
          <FilterForm columns={columns} onAdd={add} />
        ) : (
          `There can be ${MOST_FILTERS} filters. For more, use the SQL scratchpad.`
        )}
      </Popover.Dropdown>
    </Popover>
  );
}

export function FilterPills(): ReactNode {
  const [{ filters }, change] = useViewState();
  if (filters.length === 0) return null;
  return (
    <Group gap={6} role="group" aria-label="Filters">
      {filters.map((filter, index) => (
        <Pill
          key={index}
          maw={360}
          bg="var(--mantine-color-teal-light)"
          c="var(--mantine-color-teal-light-color)"
          withRemoveButton
          onRemove={() => change({ filters: filters.toSpliced(index, 1) })}
          removeButtonProps={{
            "aria-label": `Remove the filter ${describeFilter(filter)}`,
            "aria-hidden": false,
            tabIndex: 0,
          }}
        >
          {describeFilter(filter)}
        </Pill>
      ))}
    </Group>
  );
}

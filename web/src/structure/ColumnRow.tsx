import {
  ActionIcon,
  Anchor,
  Badge,
  Box,
  Group,
  Table,
  Text,
  TextInput,
  Tooltip,
} from "@mantine/core";
import { IconKey, IconLock, IconTrash } from "@tabler/icons-react";
import { memo, type ReactNode, useId } from "react";
import { Locked } from "../ui/Permitted";
import { type Column, type DraftColumn, withColumnChanged } from "./draft";
import { allowedTypes, NAME_LOCK, REQUIRED_LOCK } from "./locks";
import { MovableRow } from "./MovableRow";
import classes from "./structure.module.css";
import { TypePicker } from "./TypePicker";
import { TypeSettings } from "./TypeSettings";
import type { ChangeDraft, NameFault } from "./useStructureDraft";

interface ColumnRowProps {
  column: DraftColumn;
  /** The column as it is stored, if the dataset has rows. */
  stored?: Column;
  hasRows: boolean;
  inKey: boolean;
  removalLock?: string;
  fault?: NameFault;
  change: ChangeDraft;
  onMove: (id: string, steps: number) => void;
}

const GUESS = "The type was inferred, and gives way to later files. Press to confirm it.";

function focusIfEmpty(input: HTMLInputElement | null): void {
  if (input?.value === "") input.focus();
}

export const ColumnRow = memo(function ColumnRow(props: ColumnRowProps): ReactNode {
  const { column, stored, hasRows, inKey, removalLock, fault, change, onMove } = props;
  const { id, name } = column;
  const faultId = useId();
  const called = name || "the new column";
  const nulls = column.required ? "NOT NULL" : "Nullable";
  const allows = allowedTypes(stored);
  const set = (fields: Partial<Column>): void => {
    const stated = "type" in fields ? { guessed: false, always_blank: false } : {};
    change((draft) => withColumnChanged(draft, id, { ...fields, ...stated }));
  };
  const remove = (): void =>
    change((draft) => ({ ...draft, columns: draft.columns.filter((other) => other.id !== id) }));
  const shownFault = name ? fault : undefined;
  return (
    <>
      <MovableRow id={id} called={called} onMove={onMove}>
        <Table.Td>
          <Tooltip label={NAME_LOCK} disabled={!stored} position="top-start">
            <TextInput
              ref={focusIfEmpty}
              size="xs"
              styles={{ input: { fontWeight: 500 } }}
              aria-label={`Name of ${id.startsWith("#") ? "the new column" : id}`}
              aria-errormessage={shownFault && faultId}
              placeholder="column_name"
              spellCheck={false}
              readOnly={!!stored}
              error={!!fault}
              rightSectionWidth={inKey && stored ? 40 : undefined}
              rightSection={
                <Group gap={4} wrap="nowrap" ml="auto" pr={6}>
                  {inKey && <IconKey size={14} role="img" aria-label="Part of the key" />}
                  {stored && <IconLock size={13} aria-hidden />}
                </Group>
              }
              value={name}
              onChange={(event) => set({ name: event.currentTarget.value })}
            />
          </Tooltip>
        </Table.Td>
        {(["alias", "description"] as const).map((field) => (
          <Table.Td key={field}>
            <TextInput
              size="xs"
              aria-label={`${field === "alias" ? "Alias" : "Description"} of ${called}`}
              placeholder={field === "alias" ? "A name for people" : "What it means"}
              title={column[field]}
              value={column[field] ?? ""}
              onChange={(event) => set({ [field]: event.currentTarget.value })}
            />
          </Table.Td>
        ))}
        <Table.Td>
          <Group gap={4} wrap="nowrap">
            <Box flex={1} miw={0}>
              <TypePicker
                label={`Type of ${called}`}
                value={column.type}
                allows={allows}
                onChange={(type) => set({ type })}
              />
            </Box>
            <Box w={22} h={22}>
              <TypeSettings column={column} allows={allows} onChange={set} />
            </Box>
          </Group>
        </Table.Td>
        <Table.Td>
          <Group gap={4} wrap="nowrap">
            <Locked reason={hasRows && !stored?.required && !column.required && REQUIRED_LOCK}>
              <Badge
                component="button"
                type="button"
                className={classes.badge}
                aria-label={`${called} is ${nulls}`}
                data-nullable={!column.required || undefined}
                onClick={() => set({ required: !column.required })}
              >
                {nulls}
              </Badge>
            </Locked>
            {stored && column.guessed && (
              <Tooltip label={GUESS}>
                <Badge
                  component="button"
                  type="button"
                  color="gray"
                  className={classes.badge}
                  aria-label={`Confirm the guessed type of ${called}`}
                  onClick={() => set({ type: column.type })}
                >
                  Guessed
                </Badge>
              </Tooltip>
            )}
          </Group>
        </Table.Td>
        <Table.Td>
          <Locked reason={removalLock}>
            <ActionIcon
              size="sm"
              display="flex"
              bg="transparent"
              aria-label={`Remove ${called}`}
              onClick={remove}
            >
              <IconTrash size={15} />
            </ActionIcon>
          </Locked>
        </Table.Td>
      </MovableRow>
      {shownFault && (
        <Table.Tr>
          <Table.Td />
          <Table.Td colSpan={6}>
            <Text id={faultId} role="alert" size="xs" c="var(--mantine-color-error)" px="xs">
              {shownFault.message}{" "}
              {shownFault.suggestion && (
                <Anchor
                  component="button"
                  type="button"
                  inherit
                  underline="always"
                  onClick={() => set({ name: shownFault.suggestion, alias: column.alias || name })}
                >
                  Use {shownFault.suggestion}
                </Anchor>
              )}
            </Text>
          </Table.Td>
        </Table.Tr>
      )}
    </>
  );
});

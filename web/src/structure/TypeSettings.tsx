import { ActionIcon, Autocomplete, NativeSelect, Popover, Stack, Text } from "@mantine/core";
import { IconAdjustmentsHorizontal } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Column } from "./draft";
import { NARROWING_LOCK } from "./locks";
import {
  type Decimal,
  decimalOf,
  decimalType,
  holdsTimestamps,
  MOST_DECIMAL_DIGITS,
} from "./typeNames";

interface TypeSettingsProps {
  column: Column;
  allows?: (type: string) => boolean;
  onChange: (change: Partial<Column>) => void;
}

function DecimalSettings({ decimal, allows, onChange }: TypeSettingsProps & { decimal: Decimal }) {
  const select = (part: keyof Decimal, label: string): ReactNode => (
    <NativeSelect
      size="xs"
      label={label}
      value={decimal[part]}
      data={Array.from({ length: MOST_DECIMAL_DIGITS + 1 }, (_, count) => {
        const type = decimalType({ ...decimal, [part]: count });
        const disabled = !decimalOf(type) || allows?.(type) === false;
        return { value: String(count), label: String(count), disabled };
      })}
      onChange={({ currentTarget }) =>
        onChange({ type: decimalType({ ...decimal, [part]: Number(currentTarget.value) }) })
      }
    />
  );
  return (
    <>
      {select("digits", "Digits in all")}
      {select("places", "Decimal places")}
      {allows && (
        <Text size="xs" c="dimmed">
          {NARROWING_LOCK}
        </Text>
      )}
    </>
  );
}

function TimestampSettings({ column, onChange }: TypeSettingsProps): ReactNode {
  return (
    <>
      <Autocomplete
        size="xs"
        label="Time zone"
        description="For times in later files that name none."
        placeholder="UTC"
        data={Intl.supportedValuesOf("timeZone")}
        limit={8}
        comboboxProps={{ withinPortal: false }}
        value={column.zone ?? ""}
        onChange={(zone) => onChange({ zone })}
      />
      <NativeSelect
        size="xs"
        label="A plain number is"
        data={[
          { value: "", label: "Refused" },
          { value: "seconds", label: "Seconds since 1970" },
          { value: "milliseconds", label: "Milliseconds since 1970" },
        ]}
        value={column.epoch ?? ""}
        onChange={(event) => onChange({ epoch: event.currentTarget.value as Column["epoch"] })}
      />
    </>
  );
}

/** A decimal's size, or how a timestamp is read. Nothing for the other types. */
export function TypeSettings(props: TypeSettingsProps): ReactNode {
  const { name, type } = props.column;
  const decimal = decimalOf(type);
  if (!decimal && !holdsTimestamps(type)) return null;
  return (
    <Popover width={260} shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <ActionIcon size="sm" aria-label={`${decimal ? "Digits" : "Time zone"} of ${name}`}>
          <IconAdjustmentsHorizontal size={15} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          {decimal ? (
            <DecimalSettings {...props} decimal={decimal} />
          ) : (
            <TimestampSettings {...props} />
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

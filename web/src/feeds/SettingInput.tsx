import {
  Autocomplete,
  Checkbox,
  NativeSelect,
  NumberInput,
  TagsInput,
  Textarea,
  TextInput,
} from "@mantine/core";
import type { ReactNode } from "react";
import type { SettingField } from "./settingFields";

const MOST_OFFERED = 100;
const WHOLE_ROW = { gridColumn: "1 / -1" };

interface SettingInputProps {
  field: SettingField;
  value: unknown;
  onChange: (value: unknown) => void;
  /** The tables or topics that a test found. */
  found: string[];
}

export function SettingInput({ field, value, onChange, found }: SettingInputProps): ReactNode {
  const { label, input, example = "" } = field;
  const text = typeof value === "string" ? value : "";
  const texts = Array.isArray(value) ? (value as string[]) : [];
  const shared = { label, placeholder: example, spellCheck: false };
  const area = { ...shared, autosize: true, minRows: 2, maxRows: 10, style: WHOLE_ROW };
  switch (input) {
    case "text":
      return (
        <TextInput
          {...shared}
          value={text}
          onChange={({ target }) => onChange(target.value || undefined)}
        />
      );
    case "found":
      return (
        <Autocomplete
          {...shared}
          data={[...new Set(found)]}
          limit={MOST_OFFERED}
          value={text}
          onChange={onChange}
        />
      );
    case "sql":
      return (
        <Textarea
          {...area}
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
          value={text}
          onChange={({ target }) => onChange(target.value)}
        />
      );
    case "lines":
      return (
        <Textarea
          {...area}
          value={texts.join("\n")}
          onChange={({ target }) => onChange(target.value.split("\n"))}
        />
      );
    case "names":
      return <TagsInput {...shared} value={texts} onChange={onChange} />;
    case "count":
      return (
        <NumberInput
          {...shared}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          value={typeof value === "number" ? value : ""}
          onChange={(count) => onChange(count === "" ? undefined : Number(count))}
        />
      );
    case "tick":
      return (
        <Checkbox
          label={label}
          style={WHOLE_ROW}
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
      );
    default:
      return (
        <NativeSelect
          label={label}
          data={Object.entries({ "": example, ...input }).map(([value, label]) => ({
            value,
            label,
          }))}
          value={text}
          onChange={({ target }) => onChange(target.value || undefined)}
        />
      );
  }
}

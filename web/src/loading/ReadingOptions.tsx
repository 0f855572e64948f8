import {
  Checkbox,
  Group,
  NativeSelect,
  NumberInput,
  SimpleGrid,
  Stack,
  TagsInput,
  TextInput,
} from "@mantine/core";
import type { ReactNode } from "react";
import { cellText } from "../rows/exactAnswer";
import type { Inspection, Reading } from "./choices";
import { READING_FIELDS, type ReadingField } from "./readingFields";

type Value = Reading[ReadingField["name"]];

interface FieldProps {
  field: ReadingField;
  value: Value;
  detected: unknown;
  onChange: (value: Value) => void;
}

function Field({ field, value, detected, onChange }: FieldProps): ReactNode {
  const { label, input, example = "Automatic" } = field;
  const labels = input === "yes or no" ? { true: "Yes", false: "No" } : input;
  const found = cellText(detected).replace("\t", "tab");
  const foundLabel = typeof labels === "string" ? found : (labels[found] ?? found);
  const placeholder = detected === undefined ? example : `Detected: ${foundLabel}`;
  const shared = { label, size: "xs" };
  if (typeof labels !== "string") {
    const choices = Object.entries(labels).map(([value, label]) => ({ value, label }));
    return (
      <NativeSelect
        {...shared}
        data={[{ value: "", label: placeholder }, ...choices]}
        value={String(value ?? "")}
        onChange={({ target: { value: chosen } }) =>
          onChange(chosen && input === "yes or no" ? chosen === "true" : chosen || undefined)
        }
      />
    );
  }
  switch (labels) {
    case "tick":
      return (
        <Checkbox
          {...shared}
          checked={value === true}
          onChange={({ target }) => onChange(target.checked || undefined)}
        />
      );
    case "count":
      return (
        <NumberInput
          {...shared}
          placeholder={placeholder}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          value={typeof value === "number" ? value : ""}
          onChange={(count) => onChange(count === "" ? undefined : Number(count))}
        />
      );
    case "texts":
      return (
        <TagsInput
          {...shared}
          placeholder={placeholder}
          splitChars={[]}
          value={Array.isArray(value) ? value : []}
          onChange={onChange}
        />
      );
    default:
      return (
        <TextInput
          {...shared}
          placeholder={placeholder}
          value={String(value ?? "")}
          onChange={({ target }) => onChange(target.value || undefined)}
        />
      );
  }
}

interface ReadingOptionsProps<Options extends Reading> {
  value: Options;
  onChange: (value: Options) => void;
  /** What an inspection found. It narrows the form to their formats. */
  files?: Inspection["files"];
}

/** A field for each thing that the reader would otherwise guess. An empty one shows the guess. */
export function ReadingOptions<Options extends Reading>(
  props: ReadingOptionsProps<Options>,
): ReactNode {
  const { value, onChange, files = [] } = props;
  const detected = { format: files[0]?.format, ...(files[0]?.detected as Reading | undefined) };
  const applies = ({ name, formats }: ReadingField) =>
    !formats ||
    files.length === 0 ||
    value[name] !== undefined ||
    files.some(({ format }) => formats.includes(value.format ?? format));
  const fields = (ticks: boolean) =>
    READING_FIELDS.filter((field) => applies(field) && (field.input === "tick") === ticks).map(
      (field) => (
        <Field
          key={field.name}
          field={field}
          value={value[field.name]}
          detected={value[field.name] === undefined ? detected[field.name] : undefined}
          onChange={(chosen) => onChange({ ...value, [field.name]: chosen })}
        />
      ),
    );
  return (
    <Stack gap="sm">
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="sm" verticalSpacing="xs">
        {fields(false)}
      </SimpleGrid>
      <Group>{fields(true)}</Group>
    </Stack>
  );
}

import { NumberInput } from "@mantine/core";
import type { ReactNode } from "react";

interface RowLimitInputProps {
  placeholder?: string;
  value: number | undefined;
  onChange: (limit: number | undefined) => void;
}

export function RowLimitInput({ value, onChange, placeholder }: RowLimitInputProps): ReactNode {
  return (
    <NumberInput
      label="Row limit"
      description="A build that gives more rows fails, and the last good version stays."
      placeholder={placeholder}
      thousandSeparator=","
      hideControls
      allowDecimal={false}
      allowNegative={false}
      min={1}
      value={value ?? ""}
      onChange={(typed) => onChange(typed === "" ? undefined : Number(typed))}
    />
  );
}

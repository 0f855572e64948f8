import { Textarea, type TextareaProps } from "@mantine/core";
import type { ReactNode } from "react";

interface PatternsInputProps extends Pick<TextareaProps, "label" | "description"> {
  initial: string[];
  onChange: (patterns: string[]) => void;
}

/** One on each line, since a path may hold any other character. */
export function PatternsInput({ initial, onChange, ...input }: PatternsInputProps): ReactNode {
  return (
    <Textarea
      {...input}
      rows={2}
      resize="vertical"
      spellCheck={false}
      styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
      defaultValue={initial.join("\n")}
      onChange={({ target }) => {
        const lines = target.value.split("\n").map((line) => line.trim());
        onChange(lines.filter(Boolean));
      }}
    />
  );
}

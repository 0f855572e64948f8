import { NumberInput, type NumberInputProps } from "@mantine/core";
import type { ReactNode } from "react";

/** A dataset's version, or nothing for its latest. */
export function VersionInput(props: NumberInputProps): ReactNode {
  return (
    <NumberInput
      size="xs"
      placeholder="Latest"
      hideControls
      allowDecimal={false}
      allowNegative={false}
      min={1}
      {...props}
    />
  );
}

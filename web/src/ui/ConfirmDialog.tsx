import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { FormDialog, type FormDialogProps } from "./FormDialog";

/** A FormDialog with no fields, whose children say what will follow. */
export function ConfirmDialog({ children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <FormDialog {...dialog}>
      <Text component="div" size="sm" style={{ overflowWrap: "anywhere" }}>
        {children}
      </Text>
    </FormDialog>
  );
}

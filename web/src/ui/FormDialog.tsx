import { Button, Group, type ModalProps, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useWrite } from "../api/useWrite";
import { Dialog } from "./Dialog";
import { ErrorState } from "./states";

export interface FormDialogProps {
  title: string;
  /** The button's label, which says what will happen. */
  action: string;
  /** Does it. If it throws, the dialog stays open and shows why. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  danger?: boolean;
  disabled?: boolean;
  size?: ModalProps["size"];
  children: ReactNode;
}

/** Open for as long as it is rendered. On success it closes, and refreshes what is on screen. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, action, onSubmit, onClose, danger, disabled, size, children } = props;
  const write = useWrite(onSubmit, onClose);
  return (
    <Dialog title={title} onClose={onClose} size={size}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          write.mutate();
        }}
      >
        <Stack>
          {children}
          <ErrorState error={write.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={danger ? "red" : undefined}
              disabled={disabled}
              loading={write.isPending}
            >
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}

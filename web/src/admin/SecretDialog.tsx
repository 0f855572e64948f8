import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";

interface SecretDialogProps {
  title: string;
  /** "Invitation link" */
  label: string;
  secret: string;
  onClose: () => void;
  /** What to do with it. */
  children: ReactNode;
}

/** Shows what the server gives only once, so a stray click does not close it. */
export function SecretDialog(props: SecretDialogProps): ReactNode {
  const { title, label, secret, onClose, children } = props;
  return (
    <Dialog title={title} size="lg" closeOnClickOutside={false} onClose={onClose}>
      <Stack>
        <Text size="sm">{children}</Text>
        <TextInput
          label={label}
          description="Copy it now. It is not shown again."
          readOnly
          data-autofocus
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
          value={secret}
          onFocus={(event) => event.currentTarget.select()}
          rightSection={<CopyButton value={secret} label="Copy" />}
        />
        <Group justify="flex-end">
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}

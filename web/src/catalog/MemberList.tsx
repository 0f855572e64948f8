import { CloseButton, Group, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface MemberListProps {
  labels: string[];
  /** Gets its position. */
  onRemove: (position: number) => void;
}

/** What has been chosen in a dialog, each with a button that takes it out. */
export function MemberList({ labels, onRemove }: MemberListProps): ReactNode {
  if (labels.length === 0) return null;
  return (
    <Stack gap={4}>
      {labels.map((label, position) => (
        <Paper key={label} withBorder pl="xs" pr={4} py={2}>
          <Group gap="xs" wrap="nowrap" justify="space-between">
            <Text size="sm" style={{ overflowWrap: "anywhere" }}>
              {label}
            </Text>
            <CloseButton
              size="sm"
              aria-label={`Remove ${label}`}
              onClick={() => onRemove(position)}
            />
          </Group>
        </Paper>
      ))}
    </Stack>
  );
}

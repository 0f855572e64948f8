import { Box, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface SectionProps {
  title: string;
  description?: string;
  action?: ReactNode;
  children: ReactNode;
}

/** A headed part of a tab or a page. */
export function Section({ title, description, action, children }: SectionProps): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap="xs">
      <Group justify="space-between" align="flex-start" gap="xs">
        <Box flex="1 1 240px">
          <Title order={2}>{title}</Title>
          {description && (
            <Text size="sm" c="dimmed">
              {description}
            </Text>
          )}
        </Box>
        {action}
      </Group>
      {children}
    </Stack>
  );
}

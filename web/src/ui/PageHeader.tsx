import { Box, Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface PageHeaderProps {
  title: string;
  /** Above the title, such as breadcrumbs. */
  above?: ReactNode;
  /** Beside the title. */
  badges?: ReactNode;
  description?: ReactNode;
  /** The page's actions. */
  children?: ReactNode;
}

/** A page's one heading, which also names the browser's tab. */
export function PageHeader(props: PageHeaderProps): ReactNode {
  const { title, above, badges, description, children } = props;
  useDocumentTitle(`${title} · varve`);
  return (
    <Box mb="md">
      {above}
      <Group justify="space-between" align="flex-start" gap="sm">
        <Box flex="1 1 240px" miw={0} style={{ overflowWrap: "anywhere" }}>
          <Group gap="xs" mih={36}>
            <Title order={1}>{title}</Title>
            {badges}
          </Group>
          {description && (
            <Text component="div" size="sm" c="dimmed">
              {description}
            </Text>
          )}
        </Box>
        {children && <Group gap="xs">{children}</Group>}
      </Group>
    </Box>
  );
}

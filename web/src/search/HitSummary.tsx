import { Box, Group, Text, ThemeIcon } from "@mantine/core";
import type { ReactNode } from "react";
import { KindIcon, kindLabel } from "../ui/kinds";
import type { Hit } from "./useSearch";

interface HitSummaryProps {
  hit: Pick<Hit, "name" | "kind" | "columns"> & Partial<Hit>;
  /** Takes the place of its name. */
  title?: ReactNode;
  children?: ReactNode;
}

/** What was found, where it is, and the columns that matched. */
export function HitSummary({ hit, title, children }: HitSummaryProps): ReactNode {
  const { name, alias, kind, collection, columns } = hit;
  const facts = [
    kindLabel(kind),
    alias && name,
    collection && `in ${collection}`,
    columns.length > 0 && `${columns.length > 1 ? "columns" : "column"} ${columns.join(", ")}`,
  ];
  return (
    <Group gap="sm" wrap="nowrap" align="flex-start">
      <ThemeIcon variant="light" size={32} mt={2}>
        <KindIcon kind={kind} size={18} />
      </ThemeIcon>
      <Box miw={0}>
        <Text size="sm" fw={500} truncate>
          {title ?? (alias || name)}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {facts.filter(Boolean).join(" · ")}
        </Text>
        {children}
      </Box>
    </Group>
  );
}

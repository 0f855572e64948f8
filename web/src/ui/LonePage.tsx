import { Center, Paper, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Brand } from "../app/Brand";
import { PageHeader } from "./PageHeader";

interface LonePageProps {
  title: string;
  description?: ReactNode;
  width?: number;
  children: ReactNode;
}

/** A screen outside the frame, for someone who need not be signed in. */
export function LonePage({ title, description, width = 400, children }: LonePageProps): ReactNode {
  return (
    <Center component="main" mih="100dvh" p="md" bg="var(--varve-surface)">
      <Stack w={width} maw="100%" align="center" mb={64}>
        <Brand />
        <Paper withBorder radius="md" p="xl" w="100%">
          <PageHeader title={title} description={description} />
          {children}
        </Paper>
      </Stack>
    </Center>
  );
}

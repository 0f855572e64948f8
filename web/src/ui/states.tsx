// What a screen shows in place of its content.
import { Alert, Button, Center, Code, List, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { type Icon, IconAlertCircle, IconInbox } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { refusalOf } from "../api/error";
import type { Problem } from "../api/types";

export function Loading({ label = "Loading" }: { label?: string }): ReactNode {
  return (
    <Center p="xl" role="status" aria-label={label}>
      <Loader size="sm" />
    </Center>
  );
}

interface EmptyProps {
  title: string;
  icon?: Icon;
  /** What would fill it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({
  title,
  icon: Picture = IconInbox,
  children,
  action,
}: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap={6} py={48} px="md" ta="center">
      <ThemeIcon variant="light" size={44} radius="xl" mb={6}>
        <Picture size={24} stroke={1.5} aria-hidden />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {children && (
        <Text component="div" size="sm" c="dimmed" maw={440}>
          {children}
        </Text>
      )}
      {action && <Center mt="sm">{action}</Center>}
    </Stack>
  );
}

/** The server's sentences, in which `backticks` mark code. */
export function Prose({ children }: { children: string }): ReactNode {
  return children
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}

const MOST_PROBLEMS = 10;

function describe({ line, column, value, detail }: Problem): string {
  const place = [line ? `line ${line}` : "", column].filter(Boolean).join(", ");
  return [place && `${place}:`, value && `"${value}"`, detail].filter(Boolean).join(" ");
}

interface ErrorProps {
  /** Shows nothing for null, so a mutation's `error` can be passed as it is. */
  error: unknown;
  onRetry?: () => unknown;
  /** Takes the place of the list of problems. */
  children?: ReactNode;
}

export function ErrorState({ error, onRetry, children }: ErrorProps): ReactNode {
  if (!error) return null;
  const { message, hint, problems } = refusalOf(error);
  return (
    <Alert color="red" icon={<IconAlertCircle aria-hidden />}>
      <Stack gap={6} align="flex-start" style={{ overflowWrap: "anywhere" }}>
        <Text size="sm" fw={600} style={{ whiteSpace: "pre-wrap" }}>
          <Prose>{message}</Prose>
        </Text>
        {!children && problems.length > 0 && (
          <List size="sm">
            {problems.slice(0, MOST_PROBLEMS).map((problem, index) => (
              <List.Item key={index}>{describe(problem)}</List.Item>
            ))}
          </List>
        )}
        {hint && (
          <Text size="sm">
            <Prose>{hint}</Prose>
          </Text>
        )}
        {children}
        {onRetry && (
          <Button size="xs" variant="default" onClick={() => void onRetry()}>
            Try again
          </Button>
        )}
      </Stack>
    </Alert>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** A query's loading and error states, and then its content. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  if (query.isPending) return <Loading />;
  if (query.isLoadingError) return <ErrorState error={query.error} onRetry={query.refetch} />;
  // A failed refresh leaves the content in place, since it may hold unsaved work.
  return (
    <>
      <ErrorState error={query.error} onRetry={query.refetch} />
      {children(query.data)}
    </>
  );
}

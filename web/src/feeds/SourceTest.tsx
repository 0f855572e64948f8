import { Alert, Button, Group, Text } from "@mantine/core";
import { IconPlugConnected } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { formatCount } from "../ui/format";
import { ErrorState } from "../ui/states";
import { fieldsOf, type Source } from "./source";

export type Probe = Schemas["ConnectionsTestAnswer"];

const MOST_NAMED = 12;

export function probe(source: Source): Promise<Probe> {
  const { from, secrets } = fieldsOf(source);
  return answer(api.POST("/connection-tests", { body: { source: from, secrets } }));
}

export function Probed({ probed }: { probed: Probe }): ReactNode {
  const { protocol, found, items, truncated } = probed;
  const rest = items.length - MOST_NAMED;
  return (
    <Alert color="teal" py="xs" role="status" style={{ overflowWrap: "anywhere" }}>
      <Text size="sm" fw={600}>
        Connected: {found}
      </Text>
      {items.slice(0, MOST_NAMED).join(", ")}
      {rest > 0 && ` and ${truncated ? "over " : ""}${formatCount(rest)} more`}
      {items.length === 0 && protocol !== "http" && "There is nothing in it yet."}
    </Alert>
  );
}

interface SourceTestProps {
  source: Source;
  /** Gets its tables, topics or files. */
  onFound?: (items: string[]) => void;
}

/** The Test button, and what it found for as long as the source stays the same. */
export function SourceTest({ source, onFound }: SourceTestProps): ReactNode {
  const test = useMutation({
    mutationFn: probe,
    // Its input has secrets.
    gcTime: 0,
    onSuccess: ({ items }) => onFound?.(items),
  });
  const isCurrent = JSON.stringify(test.variables) === JSON.stringify(source);
  return (
    <>
      <Group>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlugConnected size={15} aria-hidden />}
          disabled={!fieldsOf(source).from}
          loading={test.isPending && isCurrent}
          onClick={() => test.mutate(source)}
        >
          Test
        </Button>
      </Group>
      {isCurrent && test.data && <Probed probed={test.data} />}
      {isCurrent && <ErrorState error={test.error} />}
    </>
  );
}

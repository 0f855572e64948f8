import { Alert, List, ScrollArea, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/types";
import { formatCount } from "../ui/format";
import { Prose } from "../ui/states";

export type Proposal = Schemas["ProposalsListAnswer"]["proposals"][number];

const FEW_SENTENCES = 10;

/** A list of sentences, which scrolls when it is long. */
export function Sentences({ children }: { children: string[] }): ReactNode {
  const list = (
    <List size="sm" spacing={2} style={{ overflowWrap: "anywhere" }}>
      {children.map((sentence, position) => (
        <List.Item key={position}>
          {/* SQL keeps its line breaks, or a comment would seem to swallow what follows it. */}
          <span style={{ whiteSpace: "pre-wrap" }}>
            <Prose>{sentence}</Prose>
          </span>
        </List.Item>
      ))}
    </List>
  );
  if (children.length <= FEW_SENTENCES) return list;
  return (
    <ScrollArea h={240} type="always" viewportProps={{ tabIndex: 0 }}>
      {list}
    </ScrollArea>
  );
}

function describeMatch(report: Proposal["relationships"][number]): string {
  const { columns, to, matched, unmatched, blank, examples } = report;
  const some = examples.length > 0 ? ` (such as ${examples.join(", ")})` : "";
  return (
    `${columns.join(", ")} to ${to}: ${formatCount(matched)} matched, ` +
    `${formatCount(unmatched)} unmatched${some}, ${formatCount(blank)} blank.`
  );
}

/** What a proposal changes and what to watch out for, in plain words. */
export function ProposalWords({ proposal }: { proposal: Proposal }): ReactNode {
  const { changes, warnings, relationships, last_rejection: rejection } = proposal;
  return (
    <Stack gap="xs" style={{ overflowWrap: "anywhere" }}>
      {changes.length > 0 ? (
        <Sentences>{changes}</Sentences>
      ) : (
        <Text size="sm">Nothing would change.</Text>
      )}
      {relationships.map((report, position) => (
        <Text key={position} size="sm" c="dimmed">
          {describeMatch(report)}
        </Text>
      ))}
      {warnings.length > 0 && (
        <Alert color="yellow" role="note" py="xs" icon={<IconAlertTriangle aria-hidden />}>
          {warnings.length > 1 ? (
            <Sentences>{warnings}</Sentences>
          ) : (
            <Prose>{warnings.join()}</Prose>
          )}
        </Alert>
      )}
      {rejection && (
        <Text size="sm" c="dimmed">
          {rejection.by} rejected the proposal before this one: {rejection.reason}
        </Text>
      )}
    </Stack>
  );
}

import { Group, Radio, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { WAY_LABELS } from "../feeds/feed";
import { type Origin, ORIGIN_PROTOCOLS } from "../feeds/useFeedDraft";

const KINDS = {
  delta: { label: "Table", words: "Typed rows that you load, checked against a structure." },
  object: { label: "Files", words: "Any files, such as pictures. Versioned, with no structure." },
  database: {
    label: WAY_LABELS.database,
    words: "A table or a query, from PostgreSQL, MySQL and others.",
  },
  capture: {
    label: WAY_LABELS.capture,
    words: "Follows each insert, update and delete of a table.",
  },
  files: { label: WAY_LABELS.files, words: "New files in a folder, S3 or HDFS, or one at a URL." },
  rest: { label: WAY_LABELS.rest, words: "JSON records from one or more URLs, page by page." },
  kafka: { label: WAY_LABELS.kafka, words: "A topic of JSON messages, each taken exactly once." },
  events: {
    label: "Events and logs",
    words: "Pushed by Segment libraries, OpenTelemetry or scripts.",
  },
};

/** Those that are fed from a database or from files, and events, are all of the kind `delta`. */
export type Kind = keyof typeof KINDS;

export const isFed = (kind: Kind): kind is Origin => kind in ORIGIN_PROTOCOLS;

export function KindPicker(props: { value: Kind; onChange: (kind: Kind) => void }): ReactNode {
  return (
    <Radio.Group
      label="Kind"
      description="It cannot be changed later."
      value={props.value}
      onChange={props.onChange}
    >
      <SimpleGrid cols={{ base: 2, md: 4 }} spacing="xs" mt={6}>
        {Object.entries(KINDS).map(([kind, { label, words }]) => (
          <Radio.Card key={kind} value={kind} p="xs" display="flex">
            <Group wrap="nowrap" align="flex-start" gap="xs">
              <Radio.Indicator size="xs" mt={2} />
              <div>
                <Text size="sm" fw={600}>
                  {label}
                </Text>
                <Text size="xs" c="dimmed">
                  {words}
                </Text>
              </div>
            </Group>
          </Radio.Card>
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}

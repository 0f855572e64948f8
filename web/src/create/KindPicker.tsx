import { Group, Radio, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";

const KINDS = [
  {
    kind: "delta",
    label: "Table",
    words: "Typed rows, checked against a structure. Each load makes a version.",
  },
  {
    kind: "object",
    label: "Files",
    words: "Any files, such as pictures or documents. Versioned, with no structure.",
  },
] as const;

export type Kind = (typeof KINDS)[number]["kind"];

export function KindPicker(props: { value: Kind; onChange: (kind: Kind) => void }): ReactNode {
  return (
    <Radio.Group
      label="Kind"
      description="It cannot be changed later."
      value={props.value}
      onChange={props.onChange}
    >
      <SimpleGrid cols={2} spacing="xs" mt={6}>
        {KINDS.map(({ kind, label, words }) => (
          <Radio.Card key={kind} value={kind} p="sm" display="flex">
            <Group wrap="nowrap" align="flex-start" gap="sm">
              <Radio.Indicator size="xs" mt={2} />
              <div>
                <Text size="sm" fw={600}>
                  {label}{" "}
                  <Text span inherit c="dimmed" fw={400}>
                    ({kind})
                  </Text>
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

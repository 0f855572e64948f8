import { Box, Code, Tabs, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Dataset } from "../../api/types";
import { CopyButton } from "../../ui/CopyButton";
import { Panel } from "./Panel";
import { snippetsFor } from "./snippetTexts";

export function Snippets({ dataset }: { dataset: Dataset }): ReactNode {
  const snippets = snippetsFor(dataset, location.origin);
  return (
    <Panel title="Open it from elsewhere">
      <Tabs defaultValue={snippets[0]?.label} keepMounted={false}>
        <Tabs.List mb="xs" aria-label="Program">
          {snippets.map(({ label }) => (
            <Tabs.Tab key={label} value={label}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {snippets.map(({ label, code, note }) => (
          <Tabs.Panel key={label} value={label} pos="relative">
            <Code block pr={40} style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
              {code}
            </Code>
            <Box pos="absolute" top={8} right={8}>
              <CopyButton value={code} label={`Copy the ${label} snippet`} />
            </Box>
            <Text size="xs" c="dimmed" mt={6}>
              {note}
              {dataset.restricted &&
                " DuckDB, Spark and Delta Sharing read a table's files, which a data policy keeps from you."}
            </Text>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Panel>
  );
}

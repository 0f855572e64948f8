import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CodeEditor } from "../sql/CodeEditor";

/** A definition's SQL, which comes empty for someone who does not read its inputs whole. */
export function StoredSql({ sql }: { sql: string }): ReactNode {
  if (sql) return <CodeEditor language="sql" label="Query" value={sql} readOnly minHeight={48} />;
  return (
    <Text size="sm" c="dimmed">
      Its SQL is shown only to those who read all of the data that it names.
    </Text>
  );
}

import { Button, Group, Stack, Text } from "@mantine/core";
import { IconPlayerPlay, IconPlayerStop } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { CodeEditor, type CodeEditorProps } from "./CodeEditor";
import { QueryHistory } from "./QueryHistory";
import type { Run } from "./useRun";

interface SqlPadProps extends Pick<CodeEditorProps, "tables" | "defaultTable" | "minHeight"> {
  sql: string;
  onChange: (sql: string) => void;
  run: Pick<Run<unknown>, "isPending" | "mutate" | "stop">;
  /** The button's label. */
  action?: string;
  placeholder?: string;
  /** Keeps the history to this dataset's scratchpad. */
  dataset?: string;
  /** A few words beside the buttons. */
  note: ReactNode;
}

/** An SQL editor, with the buttons that run and recall statements. */
export function SqlPad(props: SqlPadProps): ReactNode {
  const { sql, onChange, run, action = "Run", dataset, note, ...editor } = props;
  const isBlank = sql.trim() === "";
  const start = () => {
    if (!isBlank) run.mutate(sql);
  };
  return (
    <Stack gap="xs">
      <CodeEditor
        language="sql"
        label="SQL"
        value={sql}
        onChange={onChange}
        onRun={start}
        maxHeight={360}
        {...editor}
      />
      <Group gap="xs">
        {run.isPending ? (
          <Button size="xs" leftSection={<IconPlayerStop size={15} />} onClick={run.stop}>
            Stop
          </Button>
        ) : (
          <Button
            size="xs"
            leftSection={<IconPlayerPlay size={15} />}
            disabled={isBlank}
            onClick={start}
          >
            {action}
          </Button>
        )}
        <QueryHistory dataset={dataset} onChoose={onChange} />
        <Text size="xs" c="dimmed" flex="1 1 240px">
          Ctrl+Enter runs, and Ctrl+Space completes. {note}
        </Text>
      </Group>
    </Stack>
  );
}

import { Button, Group, Stack, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconPlayerPlay, IconPlayerStop, IconSparkles } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { AskBar } from "./AskBar";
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
  /** Keeps the history, and SQL that a model writes, to this dataset. */
  dataset?: string;
  /** A few words beside the buttons. */
  note: ReactNode;
  /** Further controls, after the buttons. */
  children?: ReactNode;
}

/** An SQL editor, with the buttons that run and recall statements. */
export function SqlPad(props: SqlPadProps): ReactNode {
  const { sql, onChange, run, action = "Run", dataset, note, children, ...editor } = props;
  const isBlank = sql.trim() === "";
  const start = () => {
    if (!isBlank) run.mutate(sql);
  };
  const [isAsking, setAsking] = useState(false);
  // The editor has its own use for these keys, so they are taken on the way to it.
  useWindowEvent(
    "keydown",
    (event) => {
      if (event.key !== "i" || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey)
        return;
      event.preventDefault();
      event.stopPropagation();
      setAsking(!isAsking);
    },
    { capture: true },
  );
  return (
    <Stack gap="xs">
      {isAsking && (
        <AskBar dataset={dataset} onWritten={onChange} onClose={() => setAsking(false)} />
      )}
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
        <Button
          size="xs"
          variant="default"
          leftSection={<IconSparkles size={15} />}
          aria-expanded={isAsking}
          onClick={() => setAsking(!isAsking)}
        >
          Ask
        </Button>
        {children}
        <Text size="xs" c="dimmed" flex="1 1 240px">
          Ctrl+Enter runs, Ctrl+Space completes, and Ctrl+I asks. {note}
        </Text>
      </Group>
    </Stack>
  );
}

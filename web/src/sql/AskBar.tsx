import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { IconSparkles } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { ErrorState } from "../ui/states";
import { useRun } from "./useRun";

interface AskBarProps {
  /** The only one that the SQL may read. */
  dataset?: string;
  onWritten: (sql: string) => void;
  onClose: () => void;
}

/** Has a model write SQL for a question. It goes into the editor, and is not run. */
export function AskBar({ dataset, onWritten, onClose }: AskBarProps): ReactNode {
  const [question, setQuestion] = useState("");
  const datasets = dataset ? [dataset] : [];
  const writing = useRun((text, signal) =>
    answer(api.POST("/sql-suggestions", { body: { question: text, datasets }, signal })),
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        writing.mutate(question, { onSuccess: ({ sql }) => onWritten(sql) });
      }}
    >
      <Stack gap={6}>
        <Group gap="xs" wrap="nowrap">
          <TextInput
            size="xs"
            flex={1}
            aria-label="Question"
            placeholder="Ask in plain words"
            leftSection={<IconSparkles size={15} />}
            // eslint-disable-next-line jsx-a11y/no-autofocus -- it opens in order to be typed in
            autoFocus
            value={question}
            onChange={({ target }) => setQuestion(target.value)}
            onKeyDown={({ key }) => key === "Escape" && onClose()}
          />
          <Button size="xs" type="submit" disabled={!question.trim()} loading={writing.isPending}>
            Write SQL
          </Button>
        </Group>
        <Text size="xs" c="dimmed" aria-live="polite">
          {writing.data && `${writing.data.note} Ctrl+Z in the editor brings back what was there.`}
        </Text>
        <ErrorState error={writing.error} />
      </Stack>
    </form>
  );
}

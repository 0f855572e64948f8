import { Button, Group, Stack, Text } from "@mantine/core";
import { IconSparkles } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ErrorState } from "./states";

interface SuggestProps<Answer> {
  label: string;
  /** With `rules`, no model is asked. */
  ask: (rules: boolean) => Promise<Answer>;
  /** Puts it in a form, which the person may still change or discard. */
  onSuggested: (answer: Answer) => void;
  disabled?: boolean;
}

/** A button that asks for a suggestion, and says where that came from. */
export function Suggest<Answer extends { note: string }>(props: SuggestProps<Answer>): ReactNode {
  const { label, ask, onSuggested, disabled } = props;
  const suggestion = useMutation({ mutationFn: ask, onSuccess: (answer) => onSuggested(answer) });
  return (
    <Stack gap="xs" w="100%">
      <Group gap="xs">
        <Button
          size="xs"
          variant="default"
          leftSection={<IconSparkles size={15} />}
          disabled={disabled}
          loading={suggestion.isPending}
          onClick={() => suggestion.mutate(false)}
        >
          {label}
        </Button>
        <Text size="xs" c="dimmed" flex="1 1 200px" aria-live="polite">
          {suggestion.data?.note}
        </Text>
      </Group>
      <ErrorState error={suggestion.error}>
        {!suggestion.variables && (
          <Button size="xs" variant="default" onClick={() => suggestion.mutate(true)}>
            Suggest by rules
          </Button>
        )}
      </ErrorState>
    </Stack>
  );
}

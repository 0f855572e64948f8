import { ActionIcon, Button, Group, Stack, Text } from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface RuleListProps<Rule> {
  /** "check" */
  noun: string;
  description: string;
  rules: Rule[];
  blank: Rule;
  onChange: (rules: Rule[]) => void;
  /** One rule's fields. `called` is "check 2". */
  children: (rule: Rule, set: (change: Partial<Rule>) => void, called: string) => ReactNode;
}

/** Rows of fields, which can be added and removed. */
export function RuleList<Rule>(props: RuleListProps<Rule>): ReactNode {
  const { noun, description, rules, blank, onChange, children } = props;
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        {description}
      </Text>
      {rules.map((rule, position) => {
        const called = `${noun} ${position + 1}`;
        const set = (change: Partial<Rule>): void =>
          onChange(rules.with(position, { ...rule, ...change }));
        return (
          <Group key={position} gap="xs" wrap="nowrap" align="flex-start">
            {children(rule, set, called)}
            <ActionIcon
              aria-label={`Remove ${called}`}
              onClick={() => onChange(rules.toSpliced(position, 1))}
            >
              <IconTrash size={15} />
            </ActionIcon>
          </Group>
        );
      })}
      <div>
        <Button
          size="xs"
          variant="light"
          leftSection={<IconPlus size={14} aria-hidden />}
          onClick={() => onChange([...rules, blank])}
        >
          Add {noun}
        </Button>
      </div>
    </Stack>
  );
}

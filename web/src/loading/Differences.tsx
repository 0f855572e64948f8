import { Badge, Checkbox, Group, Paper, Stack, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { formatCount } from "../ui/format";
import type { Choices, Inspection } from "./choices";

const MOST_NAMED = 30;

function inBrief(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${formatCount(more)} more` : "");
}

function Difference(props: { label: string; color: string; children: ReactNode }): ReactNode {
  return (
    <Group align="flex-start" wrap="nowrap" gap="sm" role="group" aria-label={props.label}>
      <Badge color={props.color} w={160} flex="none">
        {props.label}
      </Badge>
      <Stack gap={4} miw={0} style={{ overflowWrap: "anywhere" }}>
        {props.children}
      </Stack>
    </Group>
  );
}

interface DifferencesProps {
  inspection: Inspection;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

/** Where the files' columns differ from the dataset's or each other's, and what to do about it. */
export function Differences({ inspection, choices, onChange }: DifferencesProps): ReactNode {
  const { new_columns: added, missing_columns: missing } = inspection;
  const conflicts = [...inspection.type_conflicts, ...inspection.file_conflicts];
  if (added.length + missing.length + conflicts.length === 0) return null;
  const tick = (name: "add_columns" | "allow_missing", label: string) => (
    <Checkbox
      size="xs"
      label={label}
      checked={choices[name] ?? false}
      onChange={({ target }) => onChange({ ...choices, [name]: target.checked })}
    />
  );
  return (
    <Paper withBorder p="sm">
      <Stack gap="sm">
        {added.length > 0 && (
          <Difference label="New columns" color="teal">
            <Text size="sm">{inBrief(added)}</Text>
            {tick("add_columns", "Add them to the dataset")}
          </Difference>
        )}
        {missing.length > 0 && (
          <Difference label="Missing columns" color="orange">
            <Text size="sm">{inBrief(missing)}</Text>
            {tick("allow_missing", "Leave them blank in these rows")}
          </Difference>
        )}
        {conflicts.length > 0 && (
          <Difference label="Conflicting columns" color="red">
            <Text size="sm">
              {conflicts.slice(0, MOST_NAMED).map(({ column, detail }, index) => (
                <Fragment key={index}>
                  <b>{column}</b> {detail}
                  <br />
                </Fragment>
              ))}
              {conflicts.length > MOST_NAMED && `and ${conflicts.length - MOST_NAMED} more`}
            </Text>
          </Difference>
        )}
      </Stack>
    </Paper>
  );
}

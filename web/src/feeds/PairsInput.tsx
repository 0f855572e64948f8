import { ActionIcon, Autocomplete, Button, Group, Stack, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

type Pair = [name: string, value: string];

interface PairsInputProps {
  /** What one pair is called: "header". */
  noun: string;
  /** What its two halves are called. */
  halves: Pair;
  /** Only the first is read: the rows are its own from then on, so that one may be half typed. */
  value?: Record<string, string>;
  onChange: (value: Record<string, string>) => void;
  /** Names to offer. */
  names?: string[];
  secret?: boolean;
}

/** A row for each name and its value. A row with no name is left out. */
export function PairsInput(props: PairsInputProps): ReactNode {
  const { noun, halves, value = {}, onChange, names, secret } = props;
  const [pairs, setPairs] = useState<Pair[]>(Object.entries(value));
  function change(next: Pair[]): void {
    setPairs(next);
    onChange(Object.fromEntries(next.filter(([name]) => name)));
  }
  const row = ([name, text]: Pair, at: number): ReactNode => (
    <Group key={at} gap="xs" wrap="nowrap" align="flex-start" w="100%">
      <Autocomplete
        flex={2}
        aria-label={`${halves[0]} of ${noun} ${at + 1}`}
        placeholder={halves[0]}
        data={names}
        limit={50}
        error={name && pairs.slice(at + 1).some(([later]) => later === name) && "A later row wins."}
        value={name}
        onChange={(typed) => change(pairs.with(at, [typed, text]))}
      />
      <TextInput
        flex={3}
        type={secret ? "password" : "text"}
        autoComplete={secret ? "new-password" : "off"}
        spellCheck={false}
        aria-label={`${halves[1]} of ${noun} ${at + 1}`}
        placeholder={halves[1]}
        value={text}
        onChange={({ target }) => change(pairs.with(at, [name, target.value]))}
      />
      <ActionIcon
        size={36}
        aria-label={`Remove ${noun} ${at + 1}`}
        onClick={() => change(pairs.toSpliced(at, 1))}
      >
        <IconX size={15} />
      </ActionIcon>
    </Group>
  );
  return (
    <Stack gap={6} align="flex-start">
      {pairs.map(row)}
      <Button
        size="compact-sm"
        variant="subtle"
        leftSection={<IconPlus size={14} aria-hidden />}
        onClick={() => change([...pairs, ["", ""]])}
      >
        Add a {noun}
      </Button>
    </Stack>
  );
}

import { Button, NativeSelect, Stack, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Heading } from "../../rows/columnTypes";
import { type Filter, type Test, TESTS, testsFor, valueFormOf } from "./filters";

interface FilterFormProps {
  columns: Heading[];
  onAdd: (filter: Filter) => void;
}

export function FilterForm({ columns, onAdd }: FilterFormProps): ReactNode {
  const [column, setColumn] = useState(columns[0]?.name ?? "");
  const [chosenTest, setTest] = useState<Test>();
  const [typed, setTyped] = useState("");
  const [wasTried, setTried] = useState(false);

  const type = columns.find(({ name }) => name === column)?.type ?? "text";
  const tests = testsFor(type);
  const test = chosenTest && tests.includes(chosenTest) ? chosenTest : tests[0];
  const { takesValue } = TESTS[test];
  const form = valueFormOf(type);
  const value = takesValue ? (form ? typed.trim() : typed) : "";
  const fits = !takesValue || (form?.pattern.test(value) ?? value !== "");

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        setTried(true);
        if (fits) onAdd({ column, test, value });
      }}
    >
      <Stack gap="xs">
        <NativeSelect
          size="xs"
          label="Column"
          data={columns.map(({ name }) => name)}
          value={column}
          onChange={({ target }) => setColumn(target.value)}
        />
        <NativeSelect
          size="xs"
          label="Condition"
          data={tests.map((each) => ({ value: each, label: TESTS[each].words }))}
          value={test}
          onChange={({ target }) => setTest(target.value as Test)}
        />
        {takesValue && (
          <TextInput
            size="xs"
            label="Value"
            placeholder={form?.advice}
            error={wasTried && !fits && (form?.advice ?? "Type some text")}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        )}
        <Button size="xs" type="submit">
          Add filter
        </Button>
      </Stack>
    </form>
  );
}

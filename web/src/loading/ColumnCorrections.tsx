import { Button, Checkbox, Pagination, Stack, Table, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { PAGE_ROWS, pageCount } from "../rows/Pager";
import { TypePicker } from "../structure/TypePicker";
import { Suggest } from "../ui/Suggest";
import type { Choices, Inspection } from "./choices";

type Column = Inspection["columns"][number];

const SAMPLE_ROWS = 3;

/** Corrections go by the file's header, which stays the same whatever the column is called. */
const headerOf = (column: Column): string => column.header ?? column.name;

interface ColumnCorrectionsProps {
  /** Those that the load would make. */
  columns: Column[];
  sample?: Inspection["sample"];
  offersKey: boolean;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

function Correction(
  props: Omit<ColumnCorrectionsProps, "columns" | "sample"> & { column: Column },
): ReactNode {
  const { column, offersKey, choices, onChange } = props;
  const { rename, type, key = [] } = choices;
  const header = headerOf(column);
  return (
    <Table.Tr>
      <Table.Td>
        <Text size="xs" truncate>
          {header}
        </Text>
      </Table.Td>
      <Table.Td>
        <TextInput
          size="xs"
          aria-label={`Name of ${header}`}
          value={rename?.[header] ?? column.name}
          onChange={({ target }) =>
            onChange({ ...choices, rename: { ...rename, [header]: target.value } })
          }
        />
      </Table.Td>
      <Table.Td>
        <TypePicker
          label={`Type of ${header}`}
          value={type?.[header] ?? column.type}
          onChange={(chosen) => onChange({ ...choices, type: { ...type, [header]: chosen } })}
        />
      </Table.Td>
      {offersKey && (
        <Table.Td>
          <Checkbox
            size="xs"
            aria-label={`${header} is in the key`}
            checked={key.includes(header)}
            onChange={({ target }) =>
              onChange({
                ...choices,
                key: target.checked ? [...key, header] : key.filter((each) => each !== header),
              })
            }
          />
        </Table.Td>
      )}
    </Table.Tr>
  );
}

function SuggestNames({ columns, sample, choices, onChange }: ColumnCorrectionsProps): ReactNode {
  // A nested field's path is already the best name for it.
  const flat = columns.filter(({ header, name }) => header !== undefined || !name.includes("."));
  const places = flat.map(
    ({ name }) => sample?.columns.findIndex((each) => each.name === name) ?? -1,
  );
  const rows = sample?.rows.slice(0, SAMPLE_ROWS).map((row) => places.map((at) => row[at] ?? null));
  return (
    <Suggest
      label="Suggest names"
      disabled={flat.length === 0}
      ask={(rules) =>
        answer(
          api.POST("/name-suggestions", { body: { columns: flat.map(headerOf), rows, rules } }),
        )
      }
      onSuggested={({ names }) => {
        const renamed = names.filter(({ name }, at) => name !== flat[at]?.name);
        const rename = Object.fromEntries(renamed.map(({ header, name }) => [header, name]));
        if (renamed.length > 0) onChange({ ...choices, rename: { ...choices.rename, ...rename } });
      }}
    />
  );
}

/** The names, types and key that a load has inferred, open to correction. */
export function ColumnCorrections({
  columns,
  sample,
  ...props
}: ColumnCorrectionsProps): ReactNode {
  const { offersKey, choices, onChange } = props;
  const [chosenPage, setPage] = useState(1);
  const pages = pageCount(columns.length);
  const page = Math.min(chosenPage, pages);
  return (
    <Stack gap="xs" align="flex-start">
      <SuggestNames columns={columns} sample={sample} {...props} />
      <Table fz="xs" verticalSpacing={3} layout="fixed" withRowBorders={false}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>In the file</Table.Th>
            <Table.Th>Column name</Table.Th>
            <Table.Th>Type</Table.Th>
            {offersKey && <Table.Th w={48}>Key</Table.Th>}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {columns.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS).map((column) => (
            <Correction key={headerOf(column)} column={column} {...props} />
          ))}
        </Table.Tbody>
      </Table>
      <Pagination
        size="sm"
        total={pages}
        value={page}
        onChange={setPage}
        withControls={false}
        hideWithOnePage
      />
      {(choices.rename ?? choices.type ?? choices.key) && (
        <Button
          size="compact-xs"
          variant="subtle"
          onClick={() =>
            onChange({ ...choices, rename: undefined, type: undefined, key: undefined })
          }
        >
          Undo the corrections
        </Button>
      )}
    </Stack>
  );
}

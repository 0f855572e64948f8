// The parts of a structure below its columns: key, defaults, checks and relationships.
import {
  Checkbox,
  MultiSelect,
  type MultiSelectProps,
  NativeSelect,
  Select,
  SimpleGrid,
  Stack,
  TagsInput,
  Text,
  Title,
} from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useDatasets } from "../api/queries";
import { isTable } from "../dataset/kinds";
import { cellText } from "../rows/exactAnswer";
import { sentenceCase } from "../ui/format";
import {
  type Check,
  CHECK_WORDS,
  columnChoices,
  type Draft,
  type Relationship,
  type Structure,
} from "./draft";
import { keyLock } from "./locks";
import { RuleList } from "./RuleList";

interface FieldsProps {
  draft: Draft;
  set: (change: Partial<Draft>) => void;
}

const MOST_OPTIONS = 100;
const REFRESHES = ["hourly", "daily", "weekly", "monthly", "quarterly", "yearly"];

function ColumnSelect({ draft, ...select }: MultiSelectProps & { draft: Draft }): ReactNode {
  return (
    <MultiSelect
      size="xs"
      searchable
      limit={MOST_OPTIONS}
      styles={{ inputField: { minWidth: 24 } }}
      placeholder={select.value?.length ? undefined : "Choose columns"}
      data={columnChoices(draft)}
      {...select}
    />
  );
}

function KeyAndDefaults({ draft, set, stored }: FieldsProps & { stored?: Structure }): ReactNode {
  const lock = keyLock(stored);
  return (
    <>
      <ColumnSelect
        draft={draft}
        label="Key"
        description={lock ?? "The columns that identify a row. Upserts and row history need one."}
        readOnly={!!lock}
        rightSection={lock && <IconLock size={13} aria-hidden />}
        value={draft.key}
        onChange={(key) => set({ key })}
      />
      <SimpleGrid cols={2}>
        <NativeSelect
          size="xs"
          label="Default mode"
          data={[
            { value: "", label: "Not set (append)" },
            { value: "append", label: "Append" },
            { value: "replace", label: "Replace" },
            draft.key.length > 0
              ? { value: "upsert", label: "Upsert" }
              : { value: "upsert", label: "Upsert (needs a key)", disabled: true },
          ]}
          value={draft.mode ?? ""}
          onChange={(event) => set({ mode: (event.target.value || undefined) as Draft["mode"] })}
        />
        <NativeSelect
          size="xs"
          label="Expected refresh"
          data={[
            { value: "", label: "None" },
            ...REFRESHES.map((value) => ({ value, label: sentenceCase(value) })),
          ]}
          value={draft.refresh ?? ""}
          onChange={(event) =>
            set({ refresh: (event.target.value || undefined) as Draft["refresh"] })
          }
        />
      </SimpleGrid>
      <Checkbox
        size="xs"
        label="Keep fields that have no column, in _extra"
        checked={draft.keep_extra ?? true}
        onChange={(event) => set({ keep_extra: event.currentTarget.checked })}
      />
      <Checkbox
        size="xs"
        label="Use deletion vectors, so that scattered changes write less"
        description="The table then shuts out older Delta readers for good, such as Spark with Delta before 2.3, and delta-rs through pyarrow datasets."
        checked={draft.deletion_vectors ?? false}
        onChange={(event) => set({ deletion_vectors: event.currentTarget.checked || undefined })}
      />
    </>
  );
}

function Checks({ draft, set }: FieldsProps): ReactNode {
  return (
    <RuleList<Check>
      noun="check"
      description="A load with a row that breaks a check is refused. Stored rows must pass a new one."
      rules={draft.checks}
      blank={{ kind: "not_blank", columns: [] }}
      onChange={(checks) => set({ checks })}
    >
      {(check, setCheck, called) => (
        <>
          <ColumnSelect
            draft={draft}
            flex={1}
            aria-label={`Columns of ${called}`}
            value={check.columns}
            onChange={(ids) => setCheck({ columns: check.kind === "one_of" ? ids.slice(-1) : ids })}
          />
          <NativeSelect
            size="xs"
            aria-label={`Kind of ${called}`}
            data={Object.entries(CHECK_WORDS).map(([value, label]) => ({ value, label }))}
            value={check.kind}
            onChange={(event) => {
              const kind = event.currentTarget.value as Check["kind"];
              const columns = kind === "one_of" ? check.columns.slice(0, 1) : check.columns;
              setCheck({ kind, columns, values: undefined });
            }}
          />
          {check.kind === "one_of" && (
            <TagsInput
              size="xs"
              flex={1.5}
              aria-label={`Values of ${called}`}
              placeholder="Value, then Enter"
              splitChars={[]}
              isDuplicate={(value, others) => others.includes(value)}
              value={check.values?.map(cellText) ?? []}
              onChange={(values) => setCheck({ values })}
            />
          )}
        </>
      )}
    </RuleList>
  );
}

function Relationships({ draft, set, name }: FieldsProps & { name?: string }): ReactNode {
  const targets = (useDatasets().data ?? [])
    .filter(({ kind, id, restricted }) => isTable({ kind }) && id && !restricted)
    .map((dataset) => dataset.name);
  const stated = draft.relationships.map(({ to }) => to);
  return (
    <RuleList<Relationship>
      noun="relationship"
      description="Columns that hold a dataset's key. They are measured, and never block a load."
      rules={draft.relationships}
      blank={{ columns: [], to: "" }}
      onChange={(relationships) => set({ relationships })}
    >
      {(relationship, setRelationship, called) => (
        <>
          <ColumnSelect
            draft={draft}
            flex={1}
            aria-label={`Columns of ${called}`}
            value={relationship.columns}
            onChange={(columns) => setRelationship({ columns })}
          />
          <Text size="xs" lh="30px">
            points at
          </Text>
          <Select
            size="xs"
            flex={1}
            searchable
            limit={MOST_OPTIONS}
            aria-label={`Dataset of ${called}`}
            placeholder="Choose a dataset"
            data={[...new Set([...targets, ...stated, name ?? ""])].filter(Boolean)}
            value={relationship.to || null}
            onChange={(to) => setRelationship({ to: to ?? "" })}
          />
        </>
      )}
    </RuleList>
  );
}

export function RuleFields(props: FieldsProps & { stored?: Structure; name?: string }): ReactNode {
  return (
    <SimpleGrid type="container" cols={{ base: 1, "900px": 2 }} spacing="xl" verticalSpacing="md">
      <Stack gap="xs">
        <Title order={2}>Key and defaults</Title>
        <KeyAndDefaults {...props} />
      </Stack>
      <Stack gap={4}>
        <Title order={2}>Checks</Title>
        <Checks {...props} />
        <Title order={2} mt="sm">
          Relationships
        </Title>
        <Relationships {...props} />
      </Stack>
    </SimpleGrid>
  );
}

import { Code, Input, MultiSelect, SimpleGrid } from "@mantine/core";
import { type ReactNode, useMemo } from "react";
import type { Body } from "../api/types";
import { CodeEditor } from "../sql/CodeEditor";

export type Rules = Required<Pick<Body<"policies.set">, "hide" | "mask" | "filter">>;
type Treatment = "hide" | Rules["mask"][string];

export const NO_RULES: Rules = { hide: [], mask: {}, filter: "" };

export const TREATMENTS: { id: Treatment; label: string; description: string }[] = [
  { id: "hide", label: "Hidden", description: "The column does not exist for them." },
  { id: "null", label: "Shown as null", description: "They see the column, and no values." },
  { id: "partial", label: "Partly masked", description: "At most the last 4 characters show." },
  { id: "hash", label: "Hashed", description: "Equal values still match and join." },
];

export function withholds({ hide, mask, filter }: Rules): boolean {
  return hide.length > 0 || Object.keys(mask).length > 0 || filter.trim() !== "";
}

export function treatedColumns({ hide, mask }: Rules, treatment: Treatment): string[] {
  return treatment === "hide" ? hide : Object.keys(mask).filter((name) => mask[name] === treatment);
}

function withTreated(rules: Rules, treatment: Treatment, columns: string[]): Rules {
  if (treatment === "hide") return { ...rules, hide: columns };
  const others = Object.entries(rules.mask).filter(([, mask]) => mask !== treatment);
  const these = columns.map((name) => [name, treatment] as const);
  return { ...rules, mask: Object.fromEntries([...others, ...these]) };
}

interface PolicyFieldsProps {
  columns: string[];
  value: Rules;
  onChange: (rules: Rules) => void;
}

export function PolicyFields({ columns, value, onChange }: PolicyFieldsProps): ReactNode {
  const tables = useMemo(() => ({ dataset: columns }), [columns]);
  const untreated = columns.filter(
    (name) => !value.hide.includes(name) && !Object.hasOwn(value.mask, name),
  );
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {TREATMENTS.map(({ id, label, description }) => {
          const treated = treatedColumns(value, id);
          return (
            <MultiSelect
              key={id}
              label={label}
              description={description}
              placeholder={treated.length > 0 ? undefined : "Choose columns"}
              searchable
              hidePickedOptions
              limit={100}
              data={[...treated, ...untreated]}
              value={treated}
              onChange={(chosen) => onChange(withTreated(value, id, chosen))}
            />
          );
        })}
      </SimpleGrid>
      <Input.Wrapper
        label="Row filter"
        labelElement="div"
        descriptionProps={{ mb: 5 }}
        description={
          <>
            An SQL condition on the rows that they see. It may use <Code>$user</Code>,{" "}
            <Code>$groups</Code> and their attributes.
          </>
        }
      >
        <CodeEditor
          language="sql"
          label="Row filter"
          placeholder="region = $region"
          tables={tables}
          defaultTable="dataset"
          minHeight={64}
          value={value.filter}
          onChange={(filter) => onChange({ ...value, filter })}
        />
      </Input.Wrapper>
    </>
  );
}

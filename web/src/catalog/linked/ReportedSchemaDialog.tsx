import { Autocomplete, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Linked } from "../../api/catalog";
import { api } from "../../api/client";
import { Titled } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { typeChoices } from "../../structure/typeNames";
import { FormDialog } from "../../ui/FormDialog";

const TYPES = typeChoices([]);

/** By discovered name. */
type Reported = Map<string, string>;

const reportedOf = (stated: Record<string, string>): Reported => new Map(Object.entries(stated));

function stated(reported: Reported): Record<string, string> {
  const trimmed = [...reported].map(([field, text]) => [field, text.trim()] as const);
  return Object.fromEntries(trimmed.filter(([, text]) => text !== ""));
}

export function ReportedSchemaDialog(props: { linked: Linked; onClose: () => void }): ReactNode {
  const { linked, onClose } = props;
  const [names, setNames] = useState(() => reportedOf(linked.rename));
  const [types, setTypes] = useState(() => reportedOf(linked.type));
  return (
    <FormDialog
      title={`Reported schema of ${linked.name}`}
      action="Save schema"
      size="xl"
      onSubmit={() =>
        api.PATCH("/linked-datasets/{name}", {
          params: { path: { name: linked.name } },
          body: { rename: stated(names), type: stated(types) },
        })
      }
      onClose={onClose}
    >
      <Text size="sm" c="dimmed">
        Queries see these names and types. What is left blank is reported as it was discovered.
      </Text>
      <ListTable
        label="Reported schema"
        items={linked.schema}
        keyOf={({ discovered_name }) => discovered_name}
        columns={{
          Discovered: (field) => <Titled title={field.discovered_name} />,
          "Reported name": ({ discovered_name: field }) => (
            <TextInput
              size="xs"
              aria-label={`Name of ${field}`}
              placeholder={field}
              value={names.get(field) ?? ""}
              onChange={({ target }) => setNames(new Map(names).set(field, target.value))}
            />
          ),
          "Reported type": ({ discovered_name: field, discovered_type }) => (
            <Autocomplete
              size="xs"
              aria-label={`Type of ${field}`}
              placeholder={discovered_type}
              data={TYPES}
              comboboxProps={{ keepMounted: false }}
              value={types.get(field) ?? ""}
              onChange={(type) => setTypes(new Map(types).set(field, type))}
            />
          ),
        }}
      />
    </FormDialog>
  );
}

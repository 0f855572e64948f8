import { Divider, Select, SimpleGrid } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import type { Dataset } from "../api/types";
import { FormDialog } from "../ui/FormDialog";
import { columnsOf, ColumnsPicker, MOST_OPTIONS, SourcePicker, useSource } from "./sources";
import { useNaming } from "./useNaming";
import type { Entity } from "./useOntology";

function likelyDisplay(source?: Dataset): string | undefined {
  const texts = source?.structure?.columns.filter(({ type }) => type === "text") ?? [];
  return texts.find(({ name }) => /name|title|label/i.test(name))?.name;
}

interface EntityDialogProps {
  /** With none, it makes a new one. */
  existing?: Entity;
  /** A new one's source, to start with. */
  dataset?: string;
  onSaved: (name: string) => void;
  onClose: () => void;
}

export function EntityDialog(props: EntityDialogProps): ReactNode {
  const { existing, onSaved, onClose } = props;
  // What is not chosen follows the dataset.
  const [chosen, setChosen] = useState<Partial<Entity["entity"]>>(
    existing?.entity ?? { dataset: props.dataset },
  );
  const source = useSource(chosen.dataset);
  const {
    dataset = "",
    key = source?.structure?.key ?? [],
    display = likelyDisplay(source) ?? key[0],
    properties = [],
  } = chosen;
  const naming = useNaming({ existing, example: "Customer", near: source?.collection_id });

  async function save(): Promise<void> {
    await api.PUT("/entities/{name}", {
      params: { path: { name: naming.name } },
      body: { ...naming.body, dataset, key, display, properties },
    });
    onSaved(naming.name);
  }

  return (
    <FormDialog
      title={existing ? `Edit the entity ${existing.name}` : "New entity"}
      action={existing ? "Save entity" : "Create entity"}
      size="lg"
      disabled={!naming.isReady || !source || key.length === 0}
      onSubmit={save}
      onClose={onClose}
    >
      {naming.fields}
      <Divider />
      <SourcePicker
        label="Source dataset"
        description="Each of its rows is an instance."
        value={dataset}
        onChange={(name) => setChosen({ dataset: name })}
      />
      <SimpleGrid cols={2}>
        <ColumnsPicker
          label="Primary key"
          description="It must tell all rows apart."
          source={source}
          value={key}
          onChange={(columns) => setChosen({ ...chosen, key: columns })}
        />
        <Select
          label="Display column"
          description="It names an instance."
          searchable
          allowDeselect={false}
          limit={MOST_OPTIONS}
          disabled={!source}
          data={columnsOf(source)}
          value={display ?? null}
          onChange={(column) => column && setChosen({ ...chosen, display: column })}
        />
      </SimpleGrid>
      <ColumnsPicker
        label="Properties"
        description="The other columns that an instance shows."
        placeholder={properties.length === 0 ? "All columns" : undefined}
        source={source}
        value={properties}
        onChange={(columns) => setChosen({ ...chosen, properties: columns })}
      />
    </FormDialog>
  );
}

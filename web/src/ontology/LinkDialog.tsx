import { Divider, SegmentedControl, Select, SimpleGrid } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { type End, likelyColumns, likelyColumnsThrough } from "./likelyColumns";
import { ColumnsPicker, MOST_OPTIONS, SourcePicker, useSource } from "./sources";
import { useNaming } from "./useNaming";
import { type EntityLink, entityNamed, type Ontology, titleOf } from "./useOntology";

const WAYS = ["By columns", "Through a dataset"] as const;

function useEnd(ontology: Ontology, name?: string): End {
  const entity = entityNamed(ontology, name);
  return { entity, source: useSource(entity?.entity.dataset) };
}

interface LinkDialogProps {
  ontology: Ontology;
  /** With none, it makes a new one. */
  existing?: EntityLink;
  /** A new one's entities, to start with. */
  ends?: { from?: string; to?: string };
  onSaved: (name: string) => void;
  onClose: () => void;
}

export function LinkDialog(props: LinkDialogProps): ReactNode {
  const { ontology, existing, onSaved, onClose } = props;
  // Columns that are not chosen are guessed.
  const [chosen, setChosen] = useState<Partial<EntityLink["link"]>>(
    existing?.link ?? props.ends ?? {},
  );
  const [isThrough, setIsThrough] = useState(Boolean(chosen.through));
  const { from = "", to = "" } = chosen;
  const through = (isThrough && chosen.through) || "";
  const ends = { from: useEnd(ontology, from), to: useEnd(ontology, to) };
  const bridge = useSource(through);
  const [likelyFrom, likelyTo] = isThrough
    ? likelyColumnsThrough(bridge, ends.from, ends.to)
    : likelyColumns(ends.from, ends.to);
  const { from_columns = likelyFrom, to_columns = likelyTo } = chosen;
  const near = ends.from.entity?.collection_id;
  const naming = useNaming({ existing, example: "Placed by", near });
  const rejoin = (changes: typeof chosen): void => setChosen({ from, to, through, ...changes });

  async function save(): Promise<void> {
    await api.PUT("/entity-links/{name}", {
      params: { path: { name: naming.name } },
      body: { ...naming.body, from, to, through, from_columns, to_columns },
    });
    onSaved(naming.name);
  }

  const entityPicker = (end: "from" | "to", label: string): ReactNode => (
    <Select
      label={label}
      placeholder="Choose an entity"
      searchable
      allowDeselect={false}
      limit={MOST_OPTIONS}
      data={ontology.entities.map((entity) => ({ value: entity.name, label: titleOf(entity) }))}
      value={chosen[end] || null}
      onChange={(name) => name && rejoin({ [end]: name })}
    />
  );

  function columnsPicker(end: "from" | "to", label: string, value: string[]): ReactNode {
    const { entity, source } = ends[end];
    const meaning = isThrough
      ? `They hold the key of ${entity?.name}: ${entity?.entity.key.join(", ")}.`
      : `Of ${entity?.entity.dataset}, matched in order.`;
    return (
      <ColumnsPicker
        label={label}
        description={entity ? meaning : "Choose the entity first."}
        source={isThrough ? bridge : source}
        value={value}
        onChange={(columns) => setChosen({ ...chosen, [`${end}_columns`]: columns })}
      />
    );
  }

  return (
    <FormDialog
      title={existing ? `Edit the link ${existing.name}` : "New link"}
      action={existing ? "Save link" : "Create link"}
      size="lg"
      disabled={!naming.isReady || from_columns.length === 0 || to_columns.length === 0}
      onSubmit={save}
      onClose={onClose}
    >
      {naming.fields}
      <Divider />
      <SimpleGrid cols={2}>
        {entityPicker("from", "From entity")}
        {entityPicker("to", "To entity")}
      </SimpleGrid>
      <SegmentedControl
        aria-label="How they are joined"
        data={[...WAYS]}
        value={WAYS[isThrough ? 1 : 0]}
        onChange={(way) => {
          setIsThrough(way === WAYS[1]);
          rejoin({});
        }}
      />
      {isThrough && (
        <SourcePicker
          label="Joining dataset"
          description="Each of its rows joins two instances."
          value={through}
          onChange={(name) => rejoin({ through: name })}
        />
      )}
      <SimpleGrid cols={2}>
        {columnsPicker("from", "From columns", from_columns)}
        {columnsPicker("to", "To columns", to_columns)}
      </SimpleGrid>
    </FormDialog>
  );
}

import { Button, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { answer, api } from "../../api/client";
import type { Dataset, Schemas } from "../../api/types";
import { usePlaces } from "../../browse/PlacePicker";
import { Aside, NamedLink } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { EDITOR_ADDRESS, newEntityAddress } from "../../ontology/addresses";
import { canBeSource } from "../../ontology/sources";
import { kindLabel } from "../../ui/kinds";
import { Loaded } from "../../ui/states";
import { holdsRows } from "../kinds";

type Dependent = Schemas["DatasetsDependentsAnswer"]["dependents"][number];

const SECTIONS = [
  { kind: "dataset", title: "Datasets", description: "Each has a relationship to this one's key." },
  { kind: "derived", title: "Derived datasets" },
  { kind: "view", title: "Views" },
  { kind: "metric", title: "Metrics" },
  { kind: "entity", title: "Entities" },
  { kind: "link", title: "Links" },
  { kind: "data_object", title: "Data objects" },
];

function OfKind(props: (typeof SECTIONS)[number] & { dependents: Dependent[] }): ReactNode {
  const items = props.dependents.filter(({ kind }) => kind === props.kind);
  if (items.length === 0) return null;
  return (
    <Section title={props.title} description={props.description}>
      <ListTable
        label={props.title}
        items={items}
        keyOf={({ name }) => name}
        evenColumns
        columns={{
          Name: (dependent) => <NamedLink to={dependent} />,
          Kind: ({ kind }) => kindLabel(kind),
          "Display name": ({ alias, name }) => alias || name,
          Collection: ({ collection }) => collection || <Aside>No collection</Aside>,
          "Columns that it needs": ({ columns }) => columns.join(", "),
        }}
      />
    </Section>
  );
}

function EditorOffer({ dataset }: { dataset: Dataset }): ReactNode {
  const mayDefine = usePlaces().length > 0 && canBeSource(dataset);
  return (
    <Section title="Ontology" description="No entity or link that you can see uses this dataset.">
      <div>
        <Button
          component={Link}
          to={mayDefine ? newEntityAddress(dataset.name) : EDITOR_ADDRESS}
          variant="default"
        >
          Open the ontology editor
        </Button>
      </div>
    </Section>
  );
}

export function UsedByTab({ dataset }: { dataset: Dataset }): ReactNode {
  const { name } = dataset;
  const query = useQuery({
    queryKey: ["dependents", name],
    queryFn: () => answer(api.GET("/datasets/{name}/dependents", { params: { path: { name } } })),
  });
  return (
    <Loaded query={query}>
      {({ dependents }) => (
        <Stack gap="lg">
          <Text size="sm" c="dimmed">
            {dependents.length === 0
              ? "Nothing that you can see uses this dataset."
              : "Trashing this dataset, or a change of structure that would break one of these, is refused."}
          </Text>
          {SECTIONS.map((section) => (
            <OfKind key={section.kind} {...section} dependents={dependents} />
          ))}
          {holdsRows(dataset) &&
            !dependents.some(({ kind }) => kind === "entity" || kind === "link") && (
              <EditorOffer dataset={dataset} />
            )}
        </Stack>
      )}
    </Loaded>
  );
}

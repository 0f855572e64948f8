import { Alert, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Model } from "../api/models";
import { Graph } from "../graph/Graph";
import { addressOf } from "../ui/addresses";
import { type Ontology, titleOf } from "./useOntology";

const MOST_ENTITIES = 200;
const MOST_LINKS = 400;

interface OntologyGraphProps {
  ontology: Ontology;
  selected?: Model;
  onDraw?: (from: string, to: string) => void;
}

export function OntologyGraph({ ontology, selected, onDraw }: OntologyGraphProps): ReactNode {
  const entities = ontology.entities.slice(0, MOST_ENTITIES);
  const drawn = new Set(entities.map(({ name }) => name));
  const links = ontology.links
    .filter(({ link }) => drawn.has(link.from) && drawn.has(link.to))
    .slice(0, MOST_LINKS);
  const partOf = (model: Model) => ({
    id: model.name,
    address: addressOf(model),
    isCurrent: model.name === selected?.name,
  });
  return (
    <Stack gap="xs">
      {entities.length + links.length < ontology.entities.length + ontology.links.length && (
        <Alert color="yellow" py="xs">
          The graph stops at {MOST_ENTITIES} entities and {MOST_LINKS} links. The list has them all.
        </Alert>
      )}
      <Graph
        label="Ontology graph"
        direction="TB"
        boxes={entities.map((model) => ({
          ...partOf(model),
          kind: model.kind,
          title: titleOf(model),
          detail: model.entity.dataset,
        }))}
        arrows={links.map((model) => ({
          ...partOf(model),
          from: model.link.from,
          to: model.link.to,
          label: titleOf(model),
        }))}
        onDraw={onDraw}
      />
    </Stack>
  );
}

// The editor's side panel: what is selected, or else a list of everything.
import { Button, CloseButton, Code, Group, NavLink, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "react-router";
import type { Model } from "../api/models";
import { DatasetMenu } from "../browse/DatasetMenu";
import { LineageButton } from "../lineage/LineageButton";
import { Aside, DatasetLink, NamedLink } from "../lists/cells";
import { addressOf } from "../ui/addresses";
import { KindIcon, kindLabel } from "../ui/kinds";
import { Permitted } from "../ui/Permitted";
import { EDITOR_ADDRESS, instancesAddress } from "./addresses";
import { Facts } from "./Facts";
import classes from "./ontology.module.css";
import { type Entity, type EntityLink, type Ontology, titleOf } from "./useOntology";

function Choices({ title, models }: { title: string; models: Model[] }): ReactNode {
  if (models.length === 0) return null;
  return (
    <nav aria-label={title}>
      <Aside>{title}</Aside>
      {models.map((model) => (
        <NavLink
          key={model.name}
          component={Link}
          to={addressOf(model)}
          className={classes.choice}
          noWrap
          label={titleOf(model)}
          description={model.link && `${model.link.from} → ${model.link.to}`}
          leftSection={<KindIcon kind={model.kind} />}
        />
      ))}
    </nav>
  );
}

export function Contents({ ontology }: { ontology: Ontology }): ReactNode {
  return (
    <Stack gap="sm">
      <Choices title="Entities" models={ontology.entities} />
      <Choices title="Links" models={ontology.links} />
    </Stack>
  );
}

function entityFacts({
  dataset,
  key,
  display,
  properties,
}: Entity["entity"]): Record<string, ReactNode> {
  return {
    "Source dataset": dataset && <DatasetLink name={dataset} />,
    "Primary key": key.join(", "),
    "Display column": display,
    Properties: properties.join(", "),
  };
}

function linkFacts({
  from,
  to,
  through,
  from_columns,
  to_columns,
}: EntityLink["link"]): Record<string, ReactNode> {
  const end = (name: string, columns: string[]): ReactNode => (
    <>
      <NamedLink to={{ name, kind: "entity" }} />
      <Aside>{columns.length > 0 && `by ${columns.join(", ")}`}</Aside>
    </>
  );
  return {
    From: end(from, from_columns),
    To: end(to, to_columns),
    Through: through && <DatasetLink name={through} />,
  };
}

interface DetailsProps {
  model: Model;
  ontology: Ontology;
  onEdit: () => void;
  onTrashed: () => void;
  /** The button that starts a link from an entity. */
  linking: ReactNode;
}

export function Details({ model, ontology, onEdit, onTrashed, linking }: DetailsProps): ReactNode {
  const { name, kind, description, collection, permissions, entity, link } = model;
  // So that the keyboard goes on from here, and not through the rest of the graph.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), [name]);
  return (
    <Stack gap="sm">
      <div>
        <Group justify="space-between" align="flex-start" wrap="nowrap">
          <Title order={2} ref={heading} tabIndex={-1} className={classes.heading}>
            {titleOf(model)}
          </Title>
          <Group gap={2} wrap="nowrap">
            <DatasetMenu dataset={model} onTrashed={onTrashed} />
            <CloseButton
              size={24}
              component={Link}
              to={EDITOR_ADDRESS}
              aria-label="Back to the list"
            />
          </Group>
        </Group>
        <Aside>
          {kindLabel(kind)} <Code>{name}</Code> {collection && `in ${collection}`}
        </Aside>
      </div>
      {description && <Text size="sm">{description}</Text>}
      <div className={classes.actions}>
        {entity && (
          <Button component={Link} to={instancesAddress(name)} variant="light">
            Instances
          </Button>
        )}
        <Permitted needs="write" held={permissions}>
          <Button variant="default" onClick={onEdit}>
            Edit
          </Button>
        </Permitted>
        {entity && linking}
        <LineageButton name={name} />
      </div>
      {entity && <Facts facts={entityFacts(entity)} />}
      {link && <Facts facts={linkFacts(link)} />}
      <Choices
        title="Its links"
        models={ontology.links.filter(({ link }) => link.from === name || link.to === name)}
      />
    </Stack>
  );
}

import { Anchor, Breadcrumbs, Button } from "@mantine/core";
import { IconCubeOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { EDITOR_ADDRESS, instancesAddress } from "./addresses";
import { type Entity, entityNamed, type Ontology, titleOf, useOntology } from "./useOntology";

/** The way back: to the editor, and to an entity's instances if one is given. */
export function Crumbs({ entity }: { entity?: Entity }): ReactNode {
  const crumb = (address: string, label: string): ReactNode => (
    <Anchor component={Link} to={address} size="xs">
      {label}
    </Anchor>
  );
  return (
    <Breadcrumbs separatorMargin={6} fz="xs">
      {crumb(EDITOR_ADDRESS, "Ontology")}
      {entity && crumb(instancesAddress(entity.name), titleOf(entity))}
    </Breadcrumbs>
  );
}

interface EntityPageProps {
  children: (entity: Entity, ontology: Ontology) => ReactNode;
}

/** A page about the entity that the address names, if there is one. */
export function EntityPage({ children }: EntityPageProps): ReactNode {
  const { entity: name = "" } = useParams();
  const toEditor = (
    <Button variant="default" component={Link} to={EDITOR_ADDRESS}>
      See the ontology
    </Button>
  );
  return (
    <Loaded query={useOntology()}>
      {(ontology) => {
        const entity = entityNamed(ontology, name);
        if (entity) return children(entity, ontology);
        return (
          <>
            <PageHeader title={name} />
            <Empty icon={IconCubeOff} title="There is no such entity" action={toEditor}>
              It may be in the trash, or not shared with you.
            </Empty>
          </>
        );
      }}
    </Loaded>
  );
}

import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { fetchModels, type Model } from "../api/models";

export type Entity = Model & { entity: NonNullable<Model["entity"]> };
export type EntityLink = Model & { link: NonNullable<Model["link"]> };

export interface Ontology {
  entities: Entity[];
  /** Only those of which the user sees both ends. */
  links: EntityLink[];
}

export function titleOf({ alias, name }: Model): string {
  return alias || name;
}

export function entityNamed({ entities }: Ontology, name?: string | null): Entity | undefined {
  return entities.find((entity) => entity.name === name);
}

async function fetchOntology(): Promise<Ontology> {
  const [entities, links] = await Promise.all([fetchModels("entity"), fetchModels("link")]);
  const seen = new Set(entities.map(({ name }) => name));
  return {
    entities: entities as Entity[],
    links: (links as EntityLink[]).filter(({ link }) => seen.has(link.from) && seen.has(link.to)),
  };
}

export function useOntology(): UseQueryResult<Ontology> {
  return useQuery({ queryKey: ["ontology"], queryFn: fetchOntology });
}

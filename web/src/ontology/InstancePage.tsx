import { Stack, Text } from "@mantine/core";
import { IconCubeOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { Section } from "../lists/Section";
import { CellValue } from "../rows/CellValue";
import { cellText } from "../rows/exactAnswer";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { Crumbs, EntityPage } from "./EntityPage";
import { Facts } from "./Facts";
import { InstanceGrid } from "./InstanceGrid";
import { cellOf, fetchInstances, followLink, type Instances } from "./instances";
import classes from "./ontology.module.css";
import { type Entity, type EntityLink, entityNamed, type Ontology, titleOf } from "./useOntology";

const LINKED_AT_A_TIME = 10;
const TITLE_CHARACTERS = 120;

interface Way {
  link: EntityLink;
  backward: boolean;
  far: Entity;
}

/** A link from an entity to itself is two ways. */
function waysFrom({ name }: Entity, ontology: Ontology): Way[] {
  return [false, true].flatMap((backward) =>
    ontology.links.flatMap((link) => {
      const { from, to } = link.link;
      const far = entityNamed(ontology, backward ? from : to);
      return far && (backward ? to : from) === name ? [{ link, backward, far }] : [];
    }),
  );
}

function Linked({ way, keyValues }: { way: Way; keyValues: string[] }): ReactNode {
  const { link, backward, far } = way;
  const [page, setPage] = useState(1);
  const steps = backward ? [titleOf(far), titleOf(link), "this"] : [titleOf(link), titleOf(far)];
  const title = steps.join(" → ");
  return (
    <Section title={title} description={link.description}>
      <InstanceGrid
        label={`Instances of ${title}`}
        queryKey={[link.name, backward, keyValues]}
        fetch={(window) => followLink(link.name, { ...window, key: keyValues, backward })}
        pageSize={LINKED_AT_A_TIME}
        page={page}
        onPageChange={setPage}
        empty={
          <Text c="dimmed" size="sm">
            None that you can see.
          </Text>
        }
      />
    </Section>
  );
}

function nameOf(instances?: Instances): string {
  const row = instances?.rows[0];
  const value = row && cellOf(instances, row, instances.display);
  return value == null ? "" : cellText(value).slice(0, TITLE_CHARACTERS).trim();
}

interface InstanceProps {
  entity: Entity;
  ontology: Ontology;
  keyValues: string[];
}

function Instance({ entity, ontology, keyValues }: InstanceProps): ReactNode {
  const query = useQuery({
    queryKey: ["instance", entity.name, keyValues],
    queryFn: () => fetchInstances(entity.name, { key: keyValues }),
  });
  const ways = waysFrom(entity, ontology);
  const isNamed = query.data && !query.data.key.includes(query.data.display);
  return (
    <>
      <PageHeader
        title={(isNamed && nameOf(query.data)) || `${titleOf(entity)} ${keyValues.join(", ")}`}
        above={<Crumbs entity={entity} />}
      />
      <Loaded query={query}>
        {({ columns, rows: [row] }) =>
          row && keyValues.length > 0 ? (
            <div className={classes.instance}>
              <Section title="Properties">
                <Facts
                  facts={Object.fromEntries(
                    columns.map(({ name }, index) => [
                      name,
                      <CellValue value={row[index]} inFull />,
                    ]),
                  )}
                />
              </Section>
              <Stack gap="lg">
                {ways.map((way) => (
                  <Linked
                    key={`${way.link.name} ${way.backward}`}
                    way={way}
                    keyValues={keyValues}
                  />
                ))}
                {ways.length === 0 && <Empty title="This entity has no links that you can see" />}
              </Stack>
            </div>
          ) : (
            <Empty icon={IconCubeOff} title="There is no such instance">
              Its row may have been removed, or be hidden from you.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

export function InstancePage(): ReactNode {
  const [search] = useSearchParams();
  return (
    <EntityPage>
      {(entity, ontology) => (
        <Instance
          key={`${entity.name}?${search}`}
          entity={entity}
          ontology={ontology}
          keyValues={search.getAll("key")}
        />
      )}
    </EntityPage>
  );
}

import { Alert, Button } from "@mantine/core";
import { IconCube, IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { usePlaces } from "../browse/PlacePicker";
import { useDialog } from "../lists/useDialog";
import { PageHeader } from "../ui/PageHeader";
import { Locked } from "../ui/Permitted";
import { Empty, Loaded } from "../ui/states";
import { Contents, Details } from "./Details";
import { EntityDialog } from "./EntityDialog";
import { LinkDialog } from "./LinkDialog";
import classes from "./ontology.module.css";
import { OntologyGraph } from "./OntologyGraph";
import { entityNamed, type Ontology, useOntology } from "./useOntology";

const MAY_NOT_CREATE = "You need the create permission in a collection. Ask an owner or an admin.";

/** The selection is in the address: `entity` or `link`. `dataset` starts a new entity. */
function Editor({ ontology, isFetching }: { ontology: Ontology; isFetching: boolean }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const { dialog, show, close } = useDialog();
  const refusal = usePlaces().length === 0 && MAY_NOT_CREATE;
  const isEmpty = ontology.entities.length === 0;
  const wanted = search.get("entity") ?? search.get("link");
  const entity = entityNamed(ontology, wanted);
  const link = ontology.links.find(({ name }) => name === wanted);
  const selected = entity ?? link;
  const [dataset, setDataset] = useState(search.get("dataset"));

  const forEntity = { onClose: close, onSaved: (name: string) => setSearch({ entity: name }) };
  const forLink = { ontology, onClose: close, onSaved: (link: string) => setSearch({ link }) };
  const addLink = (from?: string, to?: string): void =>
    show(<LinkDialog {...forLink} ends={{ from, to }} />);
  const edit = (): void =>
    show(
      entity ? (
        <EntityDialog {...forEntity} existing={entity} />
      ) : (
        <LinkDialog {...forLink} existing={link} />
      ),
    );

  return (
    <>
      <PageHeader
        title="Ontology"
        description={
          refusal || isEmpty
            ? "The things that your datasets describe, and the links between them."
            : "To link two entities, drag from the ring of one to the other, or use Add link."
        }
      >
        <Locked reason={refusal || (isEmpty && "Add an entity first.")}>
          <Button variant="default" onClick={() => addLink(entity?.name)}>
            Add link
          </Button>
        </Locked>
        <Locked reason={refusal}>
          <Button
            leftSection={<IconPlus size={16} aria-hidden />}
            onClick={() => show(<EntityDialog {...forEntity} />)}
          >
            Add entity
          </Button>
        </Locked>
      </PageHeader>
      {wanted && !selected && !isFetching && (
        <Alert color="yellow" py="xs" mb="xs">
          There is no {wanted} here. It may be in the trash, or not shared with you.
        </Alert>
      )}
      {isEmpty ? (
        <Empty icon={IconCube} title="No entities that you can see">
          An entity, such as a customer, gives a dataset&rsquo;s rows a key and a name. Links then
          lead from one to another.
        </Empty>
      ) : (
        <div className={classes.editor}>
          <OntologyGraph
            ontology={ontology}
            selected={selected}
            onDraw={refusal ? undefined : addLink}
          />
          <aside aria-label="Details" className={classes.panel}>
            {selected ? (
              <Details
                model={selected}
                ontology={ontology}
                onEdit={edit}
                onTrashed={() => setSearch({}, { replace: true })}
                linking={
                  <Locked reason={refusal}>
                    <Button variant="default" onClick={() => addLink(selected.name)}>
                      Link to…
                    </Button>
                  </Locked>
                }
              />
            ) : (
              <Contents ontology={ontology} />
            )}
          </aside>
        </div>
      )}
      {dialog}
      {dataset && !refusal && (
        <EntityDialog {...forEntity} dataset={dataset} onClose={() => setDataset(null)} />
      )}
    </>
  );
}

export function OntologyPage(): ReactNode {
  const query = useOntology();
  return (
    <Loaded query={query}>
      {(ontology) => <Editor ontology={ontology} isFetching={query.isFetching} />}
    </Loaded>
  );
}

import { Button, FileButton, Menu } from "@mantine/core";
import { IconCloudUpload, IconFolderPlus, IconPlus, IconTable } from "@tabler/icons-react";
import { lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import { useParams } from "react-router";
import { useMe } from "../api/me";
import { useModels } from "../api/models";
import { useCollections, useDatasets } from "../api/queries";
import type { Collection } from "../api/types";
import { NoSuchPage } from "../app/lost";
import { PageHeader } from "../ui/PageHeader";
import { Empty, ErrorState, Loaded } from "../ui/states";
import { useFileDrop } from "../ui/useFileDrop";
import classes from "./browse.module.css";
import { CollectionActions } from "./CollectionActions";
import { CollectionDialog } from "./CollectionDialog";
import { CollectionTree } from "./CollectionTree";
import { DatasetGrid } from "./DatasetGrid";
import { isFiled, itemOf } from "./items";
import { usePlaces } from "./PlacePicker";
import { Trail } from "./Trail";
import { idsWithin, trailTo } from "./tree";

const NewDatasetDialog = lazy(() => import("../create/NewDatasetDialog"));
const QuickAddDialog = lazy(() => import("../create/QuickAddDialog"));

/** What is being added, and in which collection. */
interface Adding {
  what: "dataset" | "collection" | File[];
  place?: Collection;
}

function AddingDialog({ what, place, onClose }: Adding & { onClose: () => void }): ReactNode {
  if (what === "collection") return <CollectionDialog parent={place} onClose={onClose} />;
  if (what === "dataset") return <NewDatasetDialog place={place} onClose={onClose} />;
  return <QuickAddDialog files={what} place={place} onClose={onClose} />;
}

function AddButtons(props: { folder?: string; add: (what: Adding["what"]) => void }): ReactNode {
  const { folder, add } = props;
  return (
    <>
      <Button variant="default" leftSection={<IconCloudUpload size={16} />} onClick={() => add([])}>
        Quick add
      </Button>
      <Menu position="bottom-end" width={160}>
        <Menu.Target>
          <Button leftSection={<IconPlus size={16} />}>Add item</Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<IconTable size={16} />} onClick={() => add("dataset")}>
            Dataset
          </Menu.Item>
          {folder && (
            <Menu.Item leftSection={<IconFolderPlus size={16} />} onClick={() => add("collection")}>
              {folder}
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}

function NothingHere({ onChoose }: { onChoose?: (files: File[]) => void }): ReactNode {
  if (!onChoose) {
    return (
      <Empty title="Nothing is shared with you here yet">
        Datasets appear once an owner or an admin gives you a role on them.
      </Empty>
    );
  }
  const choose = (
    <FileButton multiple onChange={onChoose}>
      {(props) => <Button {...props}>Choose files</Button>}
    </FileButton>
  );
  return (
    <Empty icon={IconCloudUpload} title="Drop a file here to make it a dataset" action={choose}>
      CSV, Parquet, JSON and Excel files become typed tables. SQL and Python files are kept as code.
    </Empty>
  );
}

function Browser({ collections, id }: { collections: Collection[]; id?: string }): ReactNode {
  const [adding, setAdding] = useState<Adding>();
  const datasets = useDatasets();
  const models = useModels();
  const trail = trailTo(collections, id);
  const place = trail.at(-1);
  const mayCreateAtTop = useMe().permissions.includes("create");
  const mayCreateSomewhere = usePlaces().length > 0;
  const mayCreate = place ? place.permissions.includes("create") : mayCreateSomewhere;
  const add = (what: Adding["what"]): void => setAdding({ what, place });
  const drop = useFileDrop(mayCreate ? add : undefined);
  const shown = useMemo(() => {
    const ids = id && idsWithin(collections, id);
    const items = [...(datasets.data ?? []), ...(models.data ?? []).filter(isFiled).map(itemOf)];
    return items.filter(({ collection_id = "" }) => !ids || ids.has(collection_id));
  }, [collections, id, datasets.data, models.data]);

  if (id && !place) return <NoSuchPage />;
  const folder = place ? "Folder" : mayCreateAtTop ? "Collection" : undefined;
  return (
    <div className={classes.page}>
      <CollectionTree
        collections={collections}
        trail={trail}
        onNewCollection={() => setAdding({ what: "collection" })}
        onFiles={(files, target) => setAdding({ what: files, place: target })}
      />
      <div className={classes.content} {...drop}>
        <PageHeader
          title={place?.name ?? "All datasets"}
          above={place && <Trail to={place.parent_id} />}
          description={place?.description}
        >
          {place && <CollectionActions collection={place} collections={collections} />}
          {mayCreate && <AddButtons folder={folder} add={add} />}
        </PageHeader>
        <ErrorState error={datasets.isSuccess && models.error} onRetry={models.refetch} />
        <Loaded query={datasets}>
          {() =>
            shown.length > 0 ? (
              <DatasetGrid datasets={shown} />
            ) : (
              <NothingHere onChoose={mayCreate ? add : undefined} />
            )
          }
        </Loaded>
      </div>
      <Suspense>
        {adding && <AddingDialog {...adding} onClose={() => setAdding(undefined)} />}
      </Suspense>
    </div>
  );
}

/** The tree, beside the datasets in the chosen collection and its folders. */
export function BrowsePage(): ReactNode {
  const { id } = useParams();
  return (
    <Loaded query={useCollections()}>
      {(collections) => <Browser collections={collections} id={id} />}
    </Loaded>
  );
}

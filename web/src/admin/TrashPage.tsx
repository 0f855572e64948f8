import { IconTrash } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { fetchCataloged, type Heading } from "../api/catalog";
import { allPages, api } from "../api/client";
import type { Model } from "../api/models";
import type { DatasetSummary } from "../api/types";
import { RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { counted, formatCount } from "../ui/format";
import { kindLabel } from "../ui/kinds";
import { notifyDone } from "../ui/notify";
import { PageHeader } from "../ui/PageHeader";
import { Permitted } from "../ui/Permitted";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { WriteButton } from "./WriteButton";

type Trashed = DatasetSummary | Model | Heading;

async function fetchTrash(): Promise<Trashed[]> {
  const [datasets, models, cataloged] = await Promise.all([
    allPages(
      (paging) => api.GET("/datasets", { params: { query: { trash: true, ...paging } } }),
      (page) => page.datasets,
    ),
    allPages(
      (paging) => api.GET("/models", { params: { query: { trash: true, ...paging } } }),
      (page) => page.models,
    ),
    fetchCataloged(true),
  ]);
  return [...datasets, ...models, ...cataloged].sort((a, b) => a.name.localeCompare(b.name));
}

function whatEnds(item: Trashed): string {
  return "version" in item
    ? `the dataset and its ${counted(item.version, "version")}`
    : `the ${kindLabel(item.kind).toLowerCase()}`;
}

async function bringBack(name: string): Promise<void> {
  await api.POST("/trash/{name}/restore", { params: { path: { name } } });
  notifyDone(`${name} is back as it was.`);
}

export function TrashPage(): ReactNode {
  const { dialog, show, close } = useDialog();
  const query = useQuery({ queryKey: ["trash"], queryFn: fetchTrash });
  const purge = (item: Trashed): void =>
    show(
      <ConfirmDialog
        title={`Delete ${item.name} for good?`}
        action="Delete for good"
        danger
        onClose={close}
        onSubmit={() =>
          api.DELETE("/trash/{name}", {
            params: { path: { name: item.name }, query: { yes: true } },
          })
        }
      >
        This ends {whatEnds(item)}, and cannot be undone.
      </ConfirmDialog>,
    );
  return (
    <>
      <PageHeader
        title="Trash"
        description="What is trashed keeps its name and its history until its days are over."
      />
      <Loaded query={query}>
        {(datasets) =>
          datasets.length === 0 ? (
            <Empty title="The trash is empty" icon={IconTrash} />
          ) : (
            <ListTable
              label="Trashed datasets"
              items={datasets}
              keyOf={({ id }) => id}
              numbers={["Rows"]}
              columns={{
                Name: ({ name, alias }) => <Titled title={name}>{alias}</Titled>,
                Kind: ({ kind }) => kindLabel(kind === "delta" ? "dataset" : kind),
                "Was in": ({ collection }) => collection ?? "No collection",
                Rows: (item) => "rows" in item && formatCount(item.rows),
                Ends: ({ purge_at }) => purge_at && <Time at={purge_at} />,
              }}
              actions={(dataset) => (
                <>
                  <Permitted needs="remove" held={dataset.permissions}>
                    <WriteButton write={() => bringBack(dataset.name)}>Restore</WriteButton>
                  </Permitted>
                  <Permitted needs="remove" held={dataset.permissions}>
                    <RowButton onClick={() => purge(dataset)}>Delete for good</RowButton>
                  </Permitted>
                </>
              )}
            />
          )
        }
      </Loaded>
      {dialog}
    </>
  );
}

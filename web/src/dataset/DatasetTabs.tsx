import { Alert } from "@mantine/core";
import { type ReactNode, Suspense } from "react";
import { Navigate } from "react-router";
import type { Item } from "../browse/items";
import { datasetAddress } from "../ui/addresses";
import { LinkTabs } from "../ui/LinkTabs";
import { Loading } from "../ui/states";
import { PendingLoad } from "./PendingLoad";
import type { Tab } from "./tabs";

interface DatasetTabsProps<Subject> {
  dataset: Subject;
  tabs: readonly Tab<Subject>[];
  /** That of the open tab. An unknown one leads to the first. */
  path: string;
}

/** Each tab is a link. One that is not offered can still be opened, and then explains itself. */
export function DatasetTabs<Subject extends Item>(props: DatasetTabsProps<Subject>): ReactNode {
  const { dataset, tabs, path } = props;
  const open = tabs.find((tab) => tab.path === path);
  if (!open) return <Navigate to={datasetAddress(dataset)} replace />;
  const shown = tabs.filter((tab) => tab === open || dataset.permissions.includes(tab.needs));
  return (
    <LinkTabs
      label={dataset.name}
      tabs={shown}
      path={path}
      addressOf={(tab) => datasetAddress(dataset, tab)}
    >
      {dataset.status === "pending" && (
        <Alert color="yellow" mb="md" py="xs" role="status">
          <PendingLoad dataset={dataset} />
        </Alert>
      )}
      <Suspense key={path} fallback={<Loading />}>
        <open.Content dataset={dataset} />
      </Suspense>
    </LinkTabs>
  );
}

import { Tabs, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, Navigate, useParams } from "react-router";
import { hasCode } from "../api/error";
import { useDataset } from "../api/queries";
import type { Dataset } from "../api/types";
import { NoSuchPage } from "../app/lost";
import { Trail } from "../browse/Trail";
import { HistoryTab } from "../dataset/history/HistoryTab";
import { SharingTab } from "../dataset/sharing/SharingTab";
import { datasetAddress } from "../ui/addresses";
import { PageHeader } from "../ui/PageHeader";
import { Loaded } from "../ui/states";
import { CodeTab } from "./CodeTab";

const TABS = [
  { path: "overview", label: "Code", needs: "read", Content: CodeTab },
  { path: "history", label: "Version history", needs: "read", Content: HistoryTab },
  { path: "sharing", label: "Sharing and permissions", needs: "share", Content: SharingTab },
] as const;

function Asset({ dataset, path }: { dataset: Dataset; path: string }): ReactNode {
  const { name, alias, kind, version, permissions, collection_id } = dataset;
  if (kind !== "code") return <Navigate to={datasetAddress(dataset)} replace />;
  const offered = TABS.filter(({ needs }) => permissions.includes(needs));
  const Content = offered.find((tab) => tab.path === path)?.Content;
  if (!Content) return <NoSuchPage />;
  return (
    <>
      <PageHeader
        title={alias || name}
        above={<Trail to={collection_id} />}
        badges={
          <Text size="sm" c="dimmed" mt={3}>
            {version > 0 ? `code · version ${version}` : "code"}
          </Text>
        }
      />
      <Tabs value={path} activateTabWithKeyboard={false}>
        <Tabs.List mb="md" aria-label="Code asset">
          {offered.map((tab) => (
            <Tabs.Tab
              key={tab.path}
              value={tab.path}
              px="sm"
              renderRoot={(props) => <Link {...props} to={datasetAddress(dataset, tab.path)} />}
            >
              {tab.label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={path}>
          <Content dataset={dataset} />
        </Tabs.Panel>
      </Tabs>
    </>
  );
}

export function CodePage(): ReactNode {
  const { name = "", tab = "overview" } = useParams();
  const dataset = useDataset(name);
  if (hasCode(dataset.error, "not_found")) return <NoSuchPage />;
  return (
    <Loaded query={dataset}>{(found) => <Asset key={name} dataset={found} path={tab} />}</Loaded>
  );
}

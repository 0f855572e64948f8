import { Badge, Button, Stack, Text } from "@mantine/core";
import { IconDatabaseOff, IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, Navigate, useParams } from "react-router";
import { useCataloged } from "../api/catalog";
import { hasCode } from "../api/error";
import { useDataset, useDatasets } from "../api/queries";
import type { Dataset, DatasetSummary } from "../api/types";
import { Trail } from "../browse/Trail";
import { FeedNotice } from "../feeds/FeedNotice";
import { BuildNotice } from "../models/derived/BuildNotice";
import { LineageButton } from "../lineage/LineageButton";
import { addressOf, collectionAddress, datasetAddress } from "../ui/addresses";
import { FreshnessBadge, PrivateBadge } from "../ui/badges";
import { counted, sentenceCase } from "../ui/format";
import { PageHeader } from "../ui/PageHeader";
import { Empty, ErrorState, Loaded } from "../ui/states";
import { DatasetTabs } from "./DatasetTabs";
import { PendingLoad } from "./PendingLoad";
import { TABS } from "./tabs";

function Header({ dataset }: { dataset: DatasetSummary }): ReactNode {
  const { name, alias, kind, id, status, freshness, version, rows, collection_id } = dataset;
  const facts = [
    alias && name,
    counted(rows, kind === "object" ? "file" : "row"),
    version > 0 && `version ${version}`,
  ];
  return (
    <PageHeader
      title={alias || name}
      above={<Trail to={collection_id} />}
      badges={
        <>
          {id && (
            <Text size="sm" c="dimmed" mt={3}>
              {facts.filter(Boolean).join(" · ")}
            </Text>
          )}
          {status !== "available" && (
            <Badge color={status === "failed" ? "red" : "yellow"}>{sentenceCase(status)}</Badge>
          )}
          {freshness !== "unknown" && <FreshnessBadge freshness={freshness} />}
          {kind === "derived" && <Badge color="gray">Derived</Badge>}
          {dataset.live && <Badge color="gray">Live</Badge>}
          {dataset.private && <PrivateBadge />}
          {dataset.restricted && (
            <Badge color="gray" leftSection={<IconLock size={12} aria-hidden />}>
              Limited by a data policy
            </Badge>
          )}
        </>
      }
    >
      {id && <LineageButton name={name} />}
    </PageHeader>
  );
}

function Existing({ dataset, path }: { dataset: Dataset; path: string }): ReactNode {
  if (dataset.kind === "code") return <Navigate to={datasetAddress(dataset, path)} replace />;
  return (
    <>
      <Header dataset={dataset} />
      {dataset.kind === "derived" && <BuildNotice dataset={dataset} />}
      <FeedNotice dataset={dataset} />
      <DatasetTabs dataset={dataset} tabs={TABS} path={path} />
    </>
  );
}

/** The listing also knows of a dataset that an upload is to create, or failed to. */
function Absent({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useDatasets()}>
      {(datasets) => {
        const awaited = datasets.find((dataset) => dataset.name === name && dataset.job);
        return awaited ? (
          <>
            <Header dataset={awaited} />
            <Stack maw={900}>
              <PendingLoad dataset={awaited} />
            </Stack>
          </>
        ) : (
          <>
            <PageHeader title={name} />
            <Empty
              icon={IconDatabaseOff}
              title="There is no such dataset"
              action={
                <Button variant="default" component={Link} to={collectionAddress()}>
                  See all datasets
                </Button>
              }
            >
              It may be in the trash, or not shared with you.
            </Empty>
          </>
        );
      }}
    </Loaded>
  );
}

/** Lists of what a query read link here by the name alone, which may be a source's. */
function OtherKind({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <Loaded query={useCataloged()}>
      {(headings) => {
        const heading = headings.find((each) => each.name === name);
        return heading ? <Navigate to={addressOf(heading)} replace /> : children;
      }}
    </Loaded>
  );
}

export function DatasetPage(): ReactNode {
  const { name = "", tab = "" } = useParams();
  const dataset = useDataset(name);
  if (hasCode(dataset.error, "not_found")) return <Absent name={name} />;
  if (dataset.isLoadingError) {
    const failure = (
      <>
        <PageHeader title={name} />
        <ErrorState error={dataset.error} onRetry={dataset.refetch} />
      </>
    );
    if (!hasCode(dataset.error, "wrong_kind")) return failure;
    return <OtherKind name={name}>{failure}</OtherKind>;
  }
  return (
    <Loaded query={dataset}>{(found) => <Existing key={name} dataset={found} path={tab} />}</Loaded>
  );
}

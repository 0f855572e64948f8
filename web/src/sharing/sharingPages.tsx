import { Anchor } from "@mantine/core";
import { IconFolderOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { useMe } from "../api/me";
import { useCollections } from "../api/queries";
import { collectionAddress } from "../ui/addresses";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { SharingPanel } from "./SharingPanel";

export function WorkspaceSharingPage(): ReactNode {
  return (
    <>
      <PageHeader
        title="Workspace sharing"
        description="A role given here holds on every collection and dataset."
      />
      <SharingPanel place={{}} held={useMe().permissions} />
    </>
  );
}

export function CollectionSharingPage(): ReactNode {
  const { id } = useParams();
  const query = useCollections();
  const collection = query.data?.find((candidate) => candidate.id === id);
  const description = collection && (
    <>
      A role given here holds on everything in{" "}
      <Anchor component={Link} to={collectionAddress(id)} underline="always" inherit>
        {collection.path}
      </Anchor>
      .
    </>
  );
  return (
    <>
      <PageHeader title={`Share ${collection?.name ?? "a collection"}`} description={description} />
      <Loaded query={query}>
        {() =>
          collection ? (
            <SharingPanel place={{ collection: collection.path }} held={collection.permissions} />
          ) : (
            <Empty title="There is no such collection" icon={IconFolderOff}>
              It may have been removed, or it may not be shared with you.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

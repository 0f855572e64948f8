import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { DatasetMenu } from "../browse/DatasetMenu";
import type { ModelItem } from "../browse/items";
import { Trail } from "../browse/Trail";
import { LineageButton } from "../lineage/LineageButton";
import { collectionAddress } from "../ui/addresses";
import { PageHeader } from "../ui/PageHeader";

interface ModelHeaderProps {
  item: ModelItem;
  badges?: ReactNode;
  /** Its own actions. */
  children?: ReactNode;
}

/** The top of a view's or a metric's page. */
export function ModelHeader({ item, badges, children }: ModelHeaderProps): ReactNode {
  const navigate = useNavigate();
  const { name, alias, kind, description, collection_id } = item;
  return (
    <PageHeader
      title={alias || name}
      above={<Trail to={collection_id} />}
      description={description}
      badges={
        <>
          <Text size="sm" c="dimmed" mt={3}>
            {alias ? `${name} · ${kind}` : kind}
          </Text>
          {badges}
        </>
      }
    >
      <LineageButton name={name} />
      {children}
      <DatasetMenu dataset={item} onTrashed={() => navigate(collectionAddress(collection_id))} />
    </PageHeader>
  );
}

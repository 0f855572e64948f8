import { Badge } from "@mantine/core";
import { IconPin } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import type { ModelItem } from "../../browse/items";
import { DatasetTabs } from "../../dataset/DatasetTabs";
import { EditButton } from "../../ui/EditButton";
import { ModelHeader } from "../ModelHeader";
import { ModelScreen } from "../ModelScreen";
import { EditViewDialog, isPinned } from "./EditViewDialog";
import { VIEW_TABS } from "./viewTabs";

function SavedView({ item }: { item: ModelItem }): ReactNode {
  const { tab = "overview" } = useParams();
  const [isEditing, setEditing] = useState(false);
  const { name, view, permissions } = item;
  const pinned = view && isPinned(view) && (
    <Badge color="gray" leftSection={<IconPin size={12} aria-hidden />}>
      Pinned
    </Badge>
  );
  return (
    <>
      <ModelHeader item={item} badges={pinned}>
        {permissions.includes("write") && view?.sql && (
          <EditButton onClick={() => setEditing(true)}>Edit query</EditButton>
        )}
      </ModelHeader>
      <DatasetTabs dataset={item} tabs={VIEW_TABS} path={tab} />
      {isEditing && view && (
        <EditViewDialog name={name} view={view} onClose={() => setEditing(false)} />
      )}
    </>
  );
}

export function ViewPage(): ReactNode {
  return <ModelScreen kind="view">{(item) => <SavedView item={item} />}</ModelScreen>;
}

// What can be done to a dataset without opening it.
import { ActionIcon, Menu } from "@mantine/core";
import { IconDots, IconFolderShare, IconHistory, IconTrash, IconUsers } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api } from "../api/client";
import { datasetAddress } from "../ui/addresses";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { notifyDone } from "../ui/notify";
import { isStored, type Item } from "./items";
import { MoveDialog } from "./MoveDialog";
import { TOP } from "./PlacePicker";

type Subject = Pick<Item, "name" | "collection_id" | "private" | "permissions"> & { kind: string };
type Action = "move" | "trash";

/** A metric has the place and the grants of its dataset. */
const mayShare = ({ kind, permissions }: Subject): boolean =>
  kind !== "metric" && permissions.includes("share");

function Items(props: { dataset: Subject; choose: (action: Action) => void }): ReactNode {
  const { dataset, choose } = props;
  const held = dataset.permissions;
  const link = (tab: string, label: string, icon: ReactNode): ReactNode => (
    <Menu.Item component={Link} to={datasetAddress(dataset, tab)} leftSection={icon}>
      {label}
    </Menu.Item>
  );
  return (
    <>
      {isStored(dataset) && link("history", "Version history", <IconHistory size={16} />)}
      {mayShare(dataset) && (
        <>
          {link("sharing", "Share", <IconUsers size={16} />)}
          <Menu.Item leftSection={<IconFolderShare size={16} />} onClick={() => choose("move")}>
            Move
          </Menu.Item>
        </>
      )}
      {held.includes("remove") && (
        <Menu.Item leftSection={<IconTrash size={16} />} onClick={() => choose("trash")}>
          Move to the trash
        </Menu.Item>
      )}
    </>
  );
}

interface DatasetMenuProps {
  dataset: Subject;
  onTrashed?: () => unknown;
}

export function DatasetMenu({ dataset, onTrashed }: DatasetMenuProps): ReactNode {
  const [chosen, choose] = useState<Action>();
  const { name, collection_id = TOP } = dataset;
  const params = { path: { name } };
  const close = (): void => choose(undefined);

  async function trash(): Promise<void> {
    await api.DELETE("/datasets/{name}", { params });
    notifyDone(`${name} is in the trash.`);
    await onTrashed?.();
  }

  if (!isStored(dataset) && !mayShare(dataset) && !dataset.permissions.includes("remove"))
    return null;
  return (
    <>
      <Menu position="bottom-end" width={190}>
        <Menu.Target>
          <ActionIcon size={24} display="flex" aria-label={`Actions for ${name}`}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Items dataset={dataset} choose={choose} />
        </Menu.Dropdown>
      </Menu>
      {chosen === "move" && (
        <MoveDialog
          name={name}
          except={new Set(dataset.private ? [] : [collection_id])}
          onMove={(to) => api.POST("/datasets/{name}/move", { params, body: { to } })}
          onClose={close}
        />
      )}
      {chosen === "trash" && (
        <ConfirmDialog
          title={`Move ${name} to the trash?`}
          action="Move to the trash"
          danger
          onSubmit={trash}
          onClose={close}
        >
          It can be brought back for 7 days. After that it ends
          {isStored(dataset) && ", with all its versions"}.
        </ConfirmDialog>
      )}
    </>
  );
}

import { ActionIcon, Button, Menu } from "@mantine/core";
import { IconDots, IconFolderShare, IconPencil, IconTrash, IconUsers } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { api } from "../api/client";
import type { Collection } from "../api/types";
import { collectionAddress } from "../ui/addresses";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { CollectionDialog } from "./CollectionDialog";
import { MoveDialog } from "./MoveDialog";
import { TOP } from "./PlacePicker";
import { idsWithin, nounFor } from "./tree";

const ACTIONS = [
  { label: "Rename", needs: "describe", Icon: IconPencil },
  { label: "Move", needs: "share", Icon: IconFolderShare },
  { label: "Delete", needs: "remove", Icon: IconTrash },
] as const;

interface CollectionActionsProps {
  collection: Collection;
  collections: Collection[];
}

/** What the user may do to a collection. The rest is left out. */
export function CollectionActions({ collection, collections }: CollectionActionsProps): ReactNode {
  const navigate = useNavigate();
  const [chosen, choose] = useState<(typeof ACTIONS)[number]["label"]>();
  const { id, name, parent_id, permissions } = collection;
  const allowed = ACTIONS.filter(({ needs }) => permissions.includes(needs));
  const params = { path: { collection: id } };
  const close = (): void => choose(undefined);

  async function remove(): Promise<void> {
    await api.DELETE("/collections/{collection}", { params });
    await navigate(collectionAddress(parent_id), { replace: true });
  }

  return (
    <>
      {allowed.length > 0 && (
        <Menu position="bottom-end" width={160}>
          <Menu.Target>
            <ActionIcon variant="default" size={36} aria-label={`Actions for ${name}`}>
              <IconDots size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {allowed.map(({ label, Icon }) => (
              <Menu.Item key={label} leftSection={<Icon size={16} />} onClick={() => choose(label)}>
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
      {permissions.includes("share") && (
        <Button
          component={Link}
          to={`${collectionAddress(id)}/sharing`}
          variant="default"
          leftSection={<IconUsers size={16} />}
        >
          Share
        </Button>
      )}
      {chosen === "Rename" && <CollectionDialog existing={collection} onClose={close} />}
      {chosen === "Move" && (
        <MoveDialog
          name={name}
          except={idsWithin(collections, id).add(parent_id || TOP)}
          onMove={(to) => api.POST("/collections/{collection}/move", { params, body: { to } })}
          onClose={close}
        />
      )}
      {chosen === "Delete" && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          action="Delete"
          danger
          onSubmit={remove}
          onClose={close}
        >
          Only an empty {nounFor(collection)} can be deleted. The roles given on it end with it.
        </ConfirmDialog>
      )}
    </>
  );
}

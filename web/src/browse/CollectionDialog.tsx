import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { refreshAll } from "../api/cache";
import { answer, api } from "../api/client";
import type { Collection } from "../api/types";
import { collectionAddress } from "../ui/addresses";
import { FormDialog } from "../ui/FormDialog";
import { nounFor } from "./tree";

interface CollectionDialogProps {
  /** The one to rename. Without it, a new one is made in `parent`, or at the top. */
  existing?: Collection;
  parent?: Collection;
  onClose: () => void;
}

export function CollectionDialog({ existing, parent, onClose }: CollectionDialogProps): ReactNode {
  const navigate = useNavigate();
  const [name, setName] = useInputState(existing?.name ?? "");
  const [description, setDescription] = useInputState(existing?.description ?? "");
  const noun = nounFor(existing ?? { parent_id: parent?.id ?? "" });

  async function save(): Promise<void> {
    const body = { name: name.trim(), description };
    if (existing) {
      const params = { path: { collection: existing.id } };
      await api.PATCH("/collections/{collection}", { params, body });
      return;
    }
    const made = await answer(
      api.POST("/collections", { body: { ...body, collection: parent?.id } }),
    );
    await refreshAll();
    await navigate(collectionAddress(made.id));
  }

  return (
    <FormDialog
      title={existing ? `Rename ${existing.name}` : `New ${noun}`}
      action={existing ? "Save" : `Create ${noun}`}
      disabled={!name.trim()}
      onSubmit={save}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus value={name} onChange={setName} />
      <Textarea label="Description" value={description} onChange={setDescription} />
    </FormDialog>
  );
}

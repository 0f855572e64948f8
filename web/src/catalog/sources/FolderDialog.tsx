import { Select } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import type { Folder } from "../../api/catalog";
import { api } from "../../api/client";
import { catalogAddress } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { PatternsInput } from "../PatternsInput";
import { useNewName } from "../useNewName";

interface FolderDialogProps {
  /** Those of which it may be a part. */
  sources: string[];
  /** The one to change. With none, it makes one. */
  folder?: Folder;
  onClose: () => void;
}

export function FolderDialog({ sources, folder, onClose }: FolderDialogProps): ReactNode {
  const navigate = useNavigate();
  const { name, collection, isUsable, fields } = useNewName(folder);
  const [source, setSource] = useState(sources[0] ?? "");
  const [include, setInclude] = useState(folder?.include ?? []);
  const [exclude, setExclude] = useState(folder?.exclude ?? []);

  async function save(): Promise<void> {
    const body = { source, include, exclude, collection };
    await api.PUT("/virtual-folders/{name}", { params: { path: { name } }, body });
    if (!folder) await navigate(catalogAddress({ name }));
  }

  return (
    <FormDialog
      title={folder ? `Patterns of ${name}` : "Add a virtual folder"}
      action="Save folder"
      disabled={!isUsable}
      onSubmit={save}
      onClose={onClose}
    >
      {fields}
      <Select
        label="Source"
        allowDeselect={false}
        data={sources}
        value={source}
        onChange={(chosen) => setSource(chosen ?? source)}
      />
      <PatternsInput
        label="Include"
        description="A pattern on each line, such as sales/** or *.csv. With none, everything."
        initial={include}
        onChange={setInclude}
      />
      <PatternsInput
        label="Exclude"
        description="What to leave out of those. A folder stands for all that is in it."
        initial={exclude}
        onChange={setExclude}
      />
    </FormDialog>
  );
}

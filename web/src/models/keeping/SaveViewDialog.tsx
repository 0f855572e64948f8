import { Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../../api/client";
import { PlacePicker } from "../../browse/PlacePicker";
import { NameInput, useDatasetName } from "../../create/useDatasetName";
import { addressOf } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { PinFields } from "../views/PinFields";
import { inputsOf, isComplete, pinningOf, pinsAt } from "../views/pins";
import { type KeepingProps, useDestination } from "./keeping";

export function SaveViewDialog({ statement, answer, onClose }: KeepingProps): ReactNode {
  const navigate = useNavigate();
  const naming = useDatasetName();
  const [description, setDescription] = useState("");
  const [collection, setCollection] = useDestination();
  const [pins, setPins] = useState(() =>
    pinsAt("latest", Object.fromEntries(inputsOf(answer).map((input) => [input, ""]))),
  );

  async function save(): Promise<void> {
    const { name } = naming;
    const body = { sql: statement.sql, description, collection, ...pinningOf(pins) };
    await api.PUT("/views/{name}", { params: { path: { name } }, body });
    await navigate(addressOf({ name, kind: "view" }));
  }

  return (
    <FormDialog
      title="Save as a view"
      action="Save view"
      disabled={!naming.isUsable || !isComplete(pins)}
      onSubmit={save}
      onClose={onClose}
    >
      <NameInput label="Name" naming={naming} data-autofocus />
      <Textarea
        label="Description"
        rows={2}
        value={description}
        onChange={({ target }) => setDescription(target.value)}
      />
      <PlacePicker value={collection ?? null} onChange={setCollection} />
      <PinFields pins={pins} onChange={setPins} />
    </FormDialog>
  );
}

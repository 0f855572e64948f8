import type { ReactNode } from "react";
import { PlacePicker, usePlaces } from "../browse/PlacePicker";
import { NameInput, useDatasetName } from "../create/useDatasetName";
import { useDestination } from "../models/keeping/keeping";

interface NewName {
  name: string;
  collection?: string;
  isUsable: boolean;
  /** Render them in the form. */
  fields: ReactNode;
}

/** The name and the collection of what a dialog saves. One that `exists` keeps both. */
export function useNewName(exists?: { name: string }): NewName {
  const naming = useDatasetName();
  const [collection, setCollection] = useDestination();
  const hasChoice = usePlaces().length > 1;
  if (exists) return { name: exists.name, isUsable: true, fields: null };
  const fields = (
    <>
      <NameInput label="Name" naming={naming} data-autofocus />
      {hasChoice && <PlacePicker value={collection ?? null} onChange={setCollection} />}
    </>
  );
  return { name: naming.name, collection, isUsable: naming.isUsable, fields };
}

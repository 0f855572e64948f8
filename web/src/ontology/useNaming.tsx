import { SimpleGrid, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import type { Model } from "../api/models";
import { PlacePicker, TOP, usePlaces } from "../browse/PlacePicker";
import { NameInput, useDatasetName } from "../create/useDatasetName";

const TYPING_PAUSE_MS = 200;

interface Naming {
  name: string;
  isReady: boolean;
  body: { alias: string; description: string; collection?: string };
  fields: ReactNode;
}

interface NamingOptions {
  /** The one that is being edited, which keeps its name and its place. */
  existing?: Model;
  /** A display name, to show what is meant. */
  example: string;
  /** The collection in which a new one goes by default, if the user may create there. */
  near?: string;
}

/** What entities and links have alike. A new one's name follows its display name until typed. */
export function useNaming({ existing, example, near }: NamingOptions): Naming {
  const [alias, setAlias] = useState(existing?.alias ?? "");
  const [description, setDescription] = useState(existing?.description ?? "");
  const [settled] = useDebouncedValue(alias, TYPING_PAUSE_MS);
  const naming = useDatasetName(existing ? "" : settled.trim());
  const places = usePlaces().map(({ value }) => value);
  const [chosen, choose] = useState<string>();
  const collection = chosen ?? places.find((place) => place === near) ?? places[0] ?? TOP;
  return {
    name: existing?.name ?? naming.name,
    isReady: existing !== undefined || (naming.isUsable && settled === alias),
    body: { alias, description, collection: existing ? undefined : collection },
    fields: (
      <>
        <SimpleGrid cols={2}>
          <TextInput
            data-autofocus
            label="Display name"
            placeholder={example}
            value={alias}
            onChange={({ target }) => setAlias(target.value)}
          />
          {existing ? (
            <TextInput label="Name in SQL" value={existing.name} variant="filled" readOnly />
          ) : (
            <NameInput label="Name in SQL" naming={naming} />
          )}
        </SimpleGrid>
        <SimpleGrid cols={existing ? 1 : 2}>
          <TextInput
            label="Description"
            value={description}
            onChange={({ target }) => setDescription(target.value)}
          />
          {!existing && <PlacePicker value={collection} onChange={choose} />}
        </SimpleGrid>
      </>
    ),
  };
}

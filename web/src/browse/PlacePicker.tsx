import { Select } from "@mantine/core";
import type { ReactNode } from "react";
import { useMe } from "../api/me";
import { useCollections } from "../api/queries";

/** What the API calls the top of the tree. */
export const TOP = "/";

const MOST_SHOWN = 100;

interface Place {
  value: string;
  label: string;
}

/** Where the user may create: TOP, and collections by id. */
export function usePlaces(): Place[] {
  const top = useMe().permissions.includes("create") ? [{ value: TOP, label: "Top level" }] : [];
  const inTree = (useCollections().data ?? [])
    .filter(({ permissions }) => permissions.includes("create"))
    .map(({ id, path }) => ({ value: id, label: path }));
  return [...top, ...inTree];
}

interface PlacePickerProps {
  value: string | null;
  onChange: (place: string) => void;
  except?: Set<string>;
}

export function PlacePicker({ value, onChange, except }: PlacePickerProps): ReactNode {
  return (
    <Select
      label="Destination"
      placeholder="Choose a collection"
      nothingFoundMessage="No collection in which you may create"
      searchable
      allowDeselect={false}
      limit={MOST_SHOWN}
      data={usePlaces().filter((place) => !except?.has(place.value))}
      value={value}
      onChange={(place) => place && onChange(place)}
    />
  );
}

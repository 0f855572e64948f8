import { NativeSelect, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { FormDialog } from "../ui/FormDialog";
import { AddressFields } from "./AddressFields";
import { ALL_PROTOCOLS, type Connection, fieldsOf, NO_SOURCE, useConnectionPlaces } from "./source";
import { SourceTest } from "./SourceTest";

/** Adds a connection, or changes the `stored` one. */
export function ConnectionDialog(props: { stored?: Connection; onClose: () => void }): ReactNode {
  const { stored, onClose } = props;
  const places = useConnectionPlaces();
  const [name, setName] = useState(stored?.name ?? "");
  const [description, setDescription] = useState(stored?.description ?? "");
  const [collection, setCollection] = useState(places[0]?.value);
  const [source, setSource] = useState({ ...NO_SOURCE, address: stored?.address ?? "" });
  const { from: address, secrets } = fieldsOf(source);
  const isKept = address === stored?.address && !secrets;
  const body = { address, secrets, description };
  return (
    <FormDialog
      title={stored ? `Change ${name}` : "New connection"}
      action={stored ? "Save" : "Add connection"}
      size={760}
      disabled={!name || !address}
      onSubmit={() =>
        stored
          ? api.PATCH("/connections/{name}", { params: { path: { name } }, body })
          : api.POST("/connections", { body: { ...body, name, collection } })
      }
      onClose={onClose}
    >
      {!stored && (
        <TextInput
          label="Name"
          description="Lowercase letters, digits and _."
          data-autofocus
          autoComplete="off"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      )}
      <AddressFields
        protocols={stored ? [stored.protocol] : ALL_PROTOCOLS}
        value={source}
        onChange={setSource}
        keepsSecrets={isKept && stored.has_secrets}
      />
      {stored?.has_secrets && address !== stored.address && (
        <Text size="sm">The stored secrets never go to a new address. Enter them again.</Text>
      )}
      <SourceTest source={isKept ? { ...source, connection: name } : source} />
      <TextInput
        label="Description"
        value={description}
        onChange={({ target }) => setDescription(target.value)}
      />
      {!stored && places.length > 1 && (
        <NativeSelect
          label="Place"
          description="Those who hold the connect permission there may use it."
          data={places}
          value={collection}
          onChange={({ target }) => setCollection(target.value)}
        />
      )}
    </FormDialog>
  );
}

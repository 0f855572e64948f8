import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { AddressFields } from "./AddressFields";
import { type Protocol, type Source, useConnections } from "./source";
import { SourceTest } from "./SourceTest";

interface SourceFieldsProps {
  /** Those that it may have. */
  protocols: Protocol[];
  value: Source;
  onChange: (source: Source) => void;
  /** Whether any secrets that are stored stay in use. */
  keepsSecrets?: boolean;
  /** Gets the tables, topics or files that a test finds. */
  onFound?: (items: string[]) => void;
}

/** A named connection, or an address with its secrets, and the means to test either. */
export function SourceFields({ onFound, ...fields }: SourceFieldsProps): ReactNode {
  const { protocols, value, onChange } = fields;
  const { data: connections = [], error } = useConnections();
  const choices = connections
    .filter(({ protocol }) => protocols.includes(protocol))
    .map(({ name, address }) => ({ value: name, label: `${name} (${address})` }));
  // Someone else may have chosen one that this user may not use.
  if (value.connection && !choices.some((choice) => choice.value === value.connection)) {
    choices.push({ value: value.connection, label: value.connection });
  }
  return (
    <>
      {(choices.length > 0 || error) && (
        <NativeSelect
          label="Connection"
          data={[{ value: "", label: "None: enter an address" }, ...choices]}
          error={error?.message}
          value={value.connection ?? ""}
          onChange={({ target }) => onChange({ ...value, connection: target.value || undefined })}
        />
      )}
      {!value.connection && <AddressFields {...fields} />}
      <SourceTest source={value} onFound={onFound} />
    </>
  );
}

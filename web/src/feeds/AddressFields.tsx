import { Group, SimpleGrid, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { PairsInput } from "./PairsInput";
import { type Protocol, protocolOf, PROTOCOLS, type Secrets, type Source } from "./source";

type SecretLabels = Partial<Record<"password" | "token", string>>;

const SECRET_LABELS: Partial<Record<Protocol, SecretLabels>> = {
  folder: {},
  sqlite: {},
  http: { token: "Bearer token", password: "Password, for a user in the address" },
  trino: { password: "Password", token: "Bearer token" },
  s3: { password: "Secret key", token: "Session token" },
  webhdfs: { token: "Delegation token" },
};

function describeForms(protocols: Protocol[]): string {
  const [only, ...others] = protocols.map((protocol) => PROTOCOLS[protocol]);
  if (only && others.length === 0)
    return only.options ? `${only.form}. Options, after ?: ${only.options}.` : only.form;
  const starts = protocols.map((protocol) => PROTOCOLS[protocol].form.replace(/[A-Z].*/, ""));
  return `It starts with one of: ${starts.join(", ")}`;
}

interface AddressFieldsProps {
  /** Those that the address may have. */
  protocols: Protocol[];
  value: Source;
  onChange: (source: Source) => void;
  /** Whether any secrets that are stored stay in use. */
  keepsSecrets?: boolean;
}

/** An address, and the secrets that its protocol takes. */
export function AddressFields(props: AddressFieldsProps): ReactNode {
  const { protocols, value, onChange, keepsSecrets } = props;
  const { address, secrets } = value;
  const typed = protocolOf(address);
  const protocol = typed ?? protocols[0];
  const labels = (protocol && SECRET_LABELS[protocol]) ?? { password: "Password" };
  const asked = Object.keys(labels) as (keyof SecretLabels)[];
  const forms = typed && protocols.includes(typed) ? [typed] : protocols;
  const change = (changed: Secrets) => onChange({ ...value, secrets: { ...secrets, ...changed } });
  return (
    <>
      <TextInput
        label="Address"
        description={describeForms(forms)}
        autoComplete="off"
        spellCheck={false}
        error={
          typed &&
          !protocols.includes(typed) &&
          `That leads to ${PROTOCOLS[typed].label}, which is not read here.`
        }
        value={address}
        onChange={({ target }) => onChange({ ...value, address: target.value })}
      />
      {asked.length > 0 && (
        <Group grow align="flex-start">
          {asked.map((secret) => (
            <TextInput
              key={secret}
              type="password"
              autoComplete="new-password"
              label={labels[secret]}
              placeholder={keepsSecrets ? "Entering any secret replaces all" : "Never shown again"}
              value={secrets[secret] ?? ""}
              onChange={({ target }) => change({ [secret]: target.value })}
            />
          ))}
        </Group>
      )}
      {protocol === "http" && (
        <SimpleGrid cols={2}>
          <PairsInput
            noun="header"
            halves={["Name", "Value"]}
            secret
            value={secrets.headers}
            onChange={(headers) => change({ headers })}
          />
          <PairsInput
            noun="secret parameter"
            halves={["Name", "Value"]}
            secret
            value={secrets.parameters}
            onChange={(parameters) => change({ parameters })}
          />
        </SimpleGrid>
      )}
    </>
  );
}

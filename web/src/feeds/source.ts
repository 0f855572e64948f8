// Where rows come from: a named connection, or an address with its secrets.
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { useMe } from "../api/me";
import { useCollections } from "../api/queries";
import type { Body, Schemas } from "../api/types";
import { TOP } from "../browse/PlacePicker";

export type Connection = Schemas["ConnectionsListAnswer"]["connections"][number];
export type Protocol = Connection["protocol"];
export type Secrets = NonNullable<Body<"connections.test">["secrets"]>;

export interface Source {
  /** If there is one, the address and the secrets are not used. */
  connection?: string;
  address: string;
  secrets: Secrets;
}

export const NO_SOURCE: Source = { address: "", secrets: {} };

export const PROTOCOLS: Record<Protocol, { label: string; form: string; options?: string }> = {
  postgresql: {
    label: "PostgreSQL",
    form: "postgresql://USER@HOST:PORT/DATABASE",
    options: "sslmode, ca_file",
  },
  mysql: {
    label: "MySQL",
    form: "mysql://USER@HOST:PORT/DATABASE",
    options: "tls (prefer, require or verify), ca_file",
  },
  sqlite: { label: "SQLite", form: "sqlite://PATH" },
  odbc: { label: "ODBC", form: "odbc://USER@NAME" },
  trino: {
    label: "Trino",
    form: "trino://USER@HOST:PORT/CATALOG",
    options: "tls, schema, ca_file",
  },
  kafka: {
    label: "Kafka",
    form: "kafka://USER@HOST:PORT,HOST:PORT",
    options: "tls=true, ca_file, mechanism. A user turns on SASL",
  },
  http: { label: "Web", form: "https://HOST/PATH" },
  folder: { label: "Folder", form: "/FOLDER" },
  s3: { label: "S3", form: "s3://KEY_ID@BUCKET/PREFIX", options: "endpoint, region, ca_file" },
  webhdfs: { label: "HDFS", form: "webhdfs://USER@HOST:PORT/PATH", options: "tls, ca_file" },
};

export const ALL_PROTOCOLS = Object.keys(PROTOCOLS) as Protocol[];

const OTHER_SCHEMES: Partial<Record<string, Protocol>> = {
  postgres: "postgresql",
  mariadb: "mysql",
  https: "http",
  file: "folder",
};

/** Undefined until enough has been typed to tell. */
export function protocolOf(address: string): Protocol | undefined {
  if (/^\s*[./]/.test(address)) return "folder";
  const scheme = /^\s*(\w+):\/\//.exec(address)?.[1]?.toLowerCase() ?? "";
  return ALL_PROTOCOLS.find((one) => one === scheme || one === OTHER_SCHEMES[scheme]);
}

export function hasSecrets({ password, token, headers, parameters }: Secrets): boolean {
  return Boolean(password || token) || Object.keys({ ...headers, ...parameters }).length > 0;
}

/** As a request takes it. */
export function fieldsOf(source: Source): { from: string; secrets?: Secrets } {
  const { connection, address, secrets } = source;
  if (connection) return { from: connection };
  return { from: address.trim(), secrets: hasSecrets(secrets) ? secrets : undefined };
}

/** Those that the user may use. */
export function useConnections(): UseQueryResult<Connection[]> {
  return useQuery({
    queryKey: ["connections"],
    queryFn: async () => (await answer(api.GET("/connections"))).connections,
  });
}

export function useProtocol({ connection, address }: Source): Protocol | undefined {
  const { data = [] } = useConnections();
  return connection ? data.find(({ name }) => name === connection)?.protocol : protocolOf(address);
}

/** Where the user may add a connection: TOP, and collections by id. */
export function useConnectionPlaces(): { value: string; label: string }[] {
  const top = useMe().permissions.includes("connect") ? [{ value: TOP, label: "Workspace" }] : [];
  const inTree = (useCollections().data ?? [])
    .filter(({ permissions }) => permissions.includes("connect"))
    .map(({ id, path }) => ({ value: id, label: path }));
  return [...top, ...inTree];
}

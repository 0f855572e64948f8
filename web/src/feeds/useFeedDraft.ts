import { useState } from "react";
import type { Body } from "../api/types";
import type { Feed, Settings, Way } from "./feed";
import { settingsFor } from "./settingFields";
import { fieldsOf, hasSecrets, type Protocol, type Source, useProtocol } from "./source";

/** What a person chooses among. Whether files lie at a web address follows from their source. */
export type Origin = Exclude<Way, "web_file">;

export const ORIGIN_PROTOCOLS: Record<Origin, Protocol[]> = {
  database: ["postgresql", "mysql", "sqlite", "odbc", "trino"],
  capture: ["postgresql"],
  files: ["folder", "s3", "webhdfs", "http"],
  rest: ["http"],
  kafka: ["kafka"],
};

export interface FeedDraft {
  origin: Origin;
  way: Way;
  source: Source;
  setSource: (source: Source) => void;
  /** Whether the source is the stored one, untouched. */
  keepsSource: boolean;
  settings: Settings;
  change: (change: Settings) => void;
  /** Why it cannot be saved yet. */
  fault?: string;
  /** All of it, for `feeds.set`. */
  body: Body<"feeds.set">;
}

function faultOf(
  origin: Origin,
  protocol: Protocol | undefined,
  settings: Settings,
): string | undefined {
  const { table, query, schedule } = settings;
  if (!protocol || !ORIGIN_PROTOCOLS[origin].includes(protocol)) {
    return "It needs a connection, or an address of this kind of source.";
  }
  if (origin === "capture" && !table) return "It needs a table.";
  if (origin === "database" && !table && !query) return "It needs a table or a query.";
  return schedule?.trim() === "" ? "Its schedule is empty." : undefined;
}

/** A feed while it is being edited, starting from the `stored` one if there is one. */
export function useFeedDraft(origin: Origin, stored?: Feed): FeedDraft {
  const { connection, address = "" } = stored ?? {};
  const [source, setSource] = useState<Source>({
    connection,
    address: connection ? "" : address,
    secrets: {},
  });
  // What was typed for one kind of source would mean nothing to another.
  const [edited, setEdited] = useState<Partial<Record<Origin, Settings>>>({});
  const settings = edited[origin] ?? stored?.settings ?? {};
  const keepsSource =
    address !== "" &&
    fieldsOf(source).from === (connection ?? address) &&
    !hasSecrets(source.secrets);
  const protocol = useProtocol(source) ?? (keepsSource ? ORIGIN_PROTOCOLS[origin][0] : undefined);
  const way = origin === "files" && protocol === "http" ? "web_file" : origin;
  const sent = settingsFor(way, settings);
  return {
    origin,
    way,
    source,
    setSource,
    keepsSource,
    settings,
    change: (change) => setEdited({ ...edited, [origin]: { ...settings, ...change } }),
    fault: faultOf(origin, protocol, sent),
    // An address that is sent again loses its secrets.
    body: { ...sent, ...(!keepsSource && fieldsOf(source)), afresh: true },
  };
}

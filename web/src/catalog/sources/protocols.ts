import type { Source } from "../../api/catalog";
import { ALL_PROTOCOLS, PROTOCOLS } from "../../feeds/source";

type Stored = Pick<Source, "protocol">;

export const holdsFiles = ({ protocol }: Stored): boolean =>
  ["folder", "s3", "webhdfs"].includes(protocol);

export const protocolLabel = ({ protocol }: Stored): string => PROTOCOLS[protocol].label;

/** What a source can be: anything with files or tables. */
export const STORES = ALL_PROTOCOLS.filter(
  (protocol) => protocol !== "kafka" && protocol !== "http",
);

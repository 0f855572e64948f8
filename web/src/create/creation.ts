// The requests that make what the dialog for a new dataset describes.
import { api } from "../api/client";
import type { Body } from "../api/types";
import { type Feed, setFeed } from "../feeds/feed";
import type { Origin } from "../feeds/useFeedDraft";
import { PLACEHOLDER } from "../structure/draft";
import { notifyError } from "../ui/notify";
import type { Kind } from "./KindPicker";

export interface Details {
  kind: Kind;
  alias: string;
  description: string;
  tags: string[];
  collection: string;
}

/** One with no feed. Only a table takes the structure. Gives the tab at which to go on. */
export async function createDataset(
  name: string,
  { kind, ...details }: Details & { kind: Exclude<Kind, Origin> },
  structure: Body<"datasets.create">["structure"],
): Promise<string> {
  const shapes = {
    delta: { kind: "delta", structure },
    object: { kind: "object" },
    events: { kind: "delta", structure: PLACEHOLDER },
  } as const;
  await api.POST("/datasets", { body: { ...details, name, ...shapes[kind] } });
  return kind === "events" ? "integrations" : "data";
}

/** The feed makes its dataset, so a feed that is refused leaves nothing behind. */
export async function createFed(
  name: string,
  details: Details,
  feed: Body<"feeds.set">,
): Promise<Feed> {
  const { kind, collection, ...body } = details;
  const made = await setFeed(name, {
    ...feed,
    collection,
    kind: kind === "rest" ? kind : undefined,
  });
  if (body.alias || body.description || body.tags.length > 0) {
    // The dataset exists by now, so a refusal must not keep the dialog open.
    await api.PATCH("/datasets/{name}", { params: { path: { name } }, body }).catch(notifyError);
  }
  return made;
}

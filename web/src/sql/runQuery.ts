import { api } from "../api/client";
import type { Body, Schemas } from "../api/types";
import { exactAnswer } from "../rows/exactAnswer";

export type QueryAnswer = Schemas["QueryRunAnswer"];

/** Aborting `signal` also stops the query on the server. */
export function runQuery(body: Body<"query.run">, signal?: AbortSignal): Promise<QueryAnswer> {
  return exactAnswer(api.POST("/query", { body, signal, parseAs: "text" }));
}

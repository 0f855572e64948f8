// What is asked of a metric is kept in the address, so that it can be bookmarked and sent.
import type { Body } from "../../api/types";
import { useGridAddress } from "../../browse/useGridAddress";

export type Grain = NonNullable<Body<"metrics.ask">["grain"]>;

export const GRAINS: Grain[] = ["hour", "day", "week", "month", "quarter", "year"];

export interface Question {
  by: string[];
  grain?: Grain;
  /** The column that dates a row, if not the metric's own. */
  time: string;
  /** Of the metric's dataset; empty for the latest. */
  version: string;
}

export function useQuestion(): [Question, (part: keyof Question, value: string) => void] {
  const { search, set } = useGridAddress();
  const question = {
    by: search.get("by")?.split(",").filter(Boolean) ?? [],
    grain: GRAINS.find((grain) => grain === search.get("grain")),
    time: search.get("time") ?? "",
    version: search.get("version") ?? "",
  };
  return [question, set];
}

import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { ApiError } from "../api/error";
import type { Body } from "../api/types";
import { exactAnswer } from "../rows/exactAnswer";
import type { Choices, Inspection } from "./choices";

const TYPING_PAUSE_MS = 400;

export interface Review {
  choices: Choices;
  choose: (choices: Choices) => void;
  /** The latest that could be made, so that a wrong choice can be seen and taken back. */
  inspection?: Inspection;
  /** Why a load with these choices would be refused. */
  error: unknown;
  /** The latest choices have yet to be inspected. */
  isBusy: boolean;
  /** A load with these choices is expected to land. */
  isReady: boolean;
  /** The body of that load. */
  load: Body<"datasets.load">;
}

/** Inspects uploads, given by id, whenever a choice changes. Without `against`, as a new dataset. */
export function useReview(files: string[], against?: string, first: Choices = {}): Review {
  const [choices, choose] = useState(first);
  const [settled] = useDebouncedValue(choices, TYPING_PAUSE_MS);
  // An inspection always shows the columns that would be added.
  const body = { ...settled, add_columns: undefined, files, against };
  const query = useQuery({
    queryKey: ["inspection", body],
    enabled: files.length > 0,
    // A load takes the uploads away, so refreshing after one must not ask again.
    staleTime: "static",
    gcTime: 0,
    queryFn: ({ signal }) =>
      exactAnswer<Inspection>(api.POST("/inspections", { body, signal, parseAs: "text" })),
  });
  const [inspection, setInspection] = useState<Inspection>();
  if (query.data && query.data !== inspection) setInspection(query.data);

  const blocker = query.data?.blocked_by;
  const isBusy = query.isFetching || choices !== settled;
  return {
    choices,
    choose,
    inspection,
    error: blocker ? new ApiError(blocker) : query.error,
    isBusy,
    isReady: !isBusy && query.isSuccess && !blocker,
    load: { ...choices, files },
  };
}

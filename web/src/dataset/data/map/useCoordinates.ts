import { type Result, useAnswerOver } from "../result";
import { candidateCoordinates, type Coordinates } from "./coordinates";
import { validityQuery } from "./mapQueries";

const MOST_CANDIDATES = 6;

/** The columns in which some row of the result has valid coordinates. */
export function useCoordinates(result: Result): { places: Coordinates[]; isPending: boolean } {
  const candidates = candidateCoordinates(result.columns).slice(0, MOST_CANDIDATES);
  const validity = useAnswerOver(
    result,
    candidates.length > 0 ? validityQuery(result, candidates) : undefined,
  );
  return {
    places: candidates.filter((_, index) => validity.data?.rows[0]?.[index] === true),
    isPending: validity.isLoading,
  };
}

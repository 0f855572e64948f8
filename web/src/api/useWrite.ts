import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { refreshAll } from "./cache";

/** A change on the server. Once it succeeds, `onDone` runs and what is on screen is refreshed. */
export function useWrite<Answer, Input = void>(
  write: (input: Input) => Promise<Answer>,
  onDone?: (answer: Answer, input: Input) => unknown,
): UseMutationResult<Answer, Error, Input> {
  return useMutation({
    mutationFn: write,
    onSuccess: async (answer, input) => {
      await onDone?.(answer, input);
      await refreshAll();
    },
  });
}

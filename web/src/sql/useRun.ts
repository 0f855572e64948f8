import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { useEffect, useRef } from "react";

export type Run<Answer> = UseMutationResult<Answer, Error, string> & { stop: () => void };

/** Runs statements as a person asks. A new one, `stop` or leaving the page ends the one before. */
export function useRun<Answer>(
  perform: (sql: string, signal: AbortSignal) => Promise<Answer>,
): Run<Answer> {
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  const run = useMutation({
    mutationFn: (sql: string) => {
      running.current?.abort();
      running.current = new AbortController();
      return perform(sql, running.current.signal);
    },
  });
  const stop = () => {
    run.reset();
    running.current?.abort();
  };
  return { ...run, stop };
}

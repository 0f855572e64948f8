import { Progress, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { ApiError, hasCode } from "../api/error";
import type { Job, Outcome } from "../api/types";
import { counted } from "../ui/format";
import { ErrorState } from "../ui/states";

/** With no `fraction`, the bar shows only that work goes on. */
export function Underway({ label, fraction }: { label: string; fraction?: number }): ReactNode {
  return (
    <Stack gap={4}>
      <Progress
        size="sm"
        aria-label={label}
        value={100 * (fraction ?? 1)}
        animated={fraction === undefined}
      />
      <Note>{label}</Note>
    </Stack>
  );
}

export function Sending({ fraction }: { fraction: number }): ReactNode {
  return <Underway label={`Uploading, ${Math.floor(fraction * 100)}%`} fraction={fraction} />;
}

export function Note({ children }: { children: string }): ReactNode {
  return (
    <Text size="xs" c="dimmed">
      {children}
    </Text>
  );
}

export function Failure({ error }: { error: unknown }): ReactNode {
  if (!hasCode(error, "cancelled")) return <ErrorState error={error} />;
  return <Note>Cancelled. Nothing was written.</Note>;
}

function landed(outcome?: Outcome): string {
  if (!outcome) return "Loaded.";
  if (!outcome.changed) return "It changed nothing.";
  return `Loaded as version ${outcome.version}, with ${counted(outcome.total, "row")} in all.`;
}

/** Where the job of a load stands. */
export function LoadStatus({ job }: { job: Job }): ReactNode {
  switch (job.state) {
    case "queued":
      return <Underway label="Waiting for its turn" />;
    case "running": {
      const fraction = Number(job.bytes) / Number(job.total_bytes) || undefined;
      return <Underway label={`Loading, ${counted(job.rows, "row")} so far`} fraction={fraction} />;
    }
    case "waiting":
      return <Note>It changes the structure, and lands once that is approved.</Note>;
    case "done":
      return <Note>{landed(job.answer as Outcome | undefined)}</Note>;
    case "failed":
    case "cancelled":
      return job.error ? <Failure error={new ApiError(job.error)} /> : <Note>Cancelled.</Note>;
  }
}

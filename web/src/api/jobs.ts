import { answer, api } from "./client";
import { ApiError, refuse } from "./error";
import type { Job } from "./types";

export interface Watching {
  onProgress?: (job: Job) => void;
  /** Stops the waiting, and not the job. */
  signal?: AbortSignal;
}

export function isUnderWay(job: Job): boolean {
  return job.state === "queued" || job.state === "running";
}

/** The job once it is done, or `waiting` for an approval. Throws its refusal if it fails. */
export async function waitForJob(queued: Job, { onProgress, signal }: Watching = {}): Promise<Job> {
  const params = { path: { id: queued.id }, query: { wait: onProgress ? 1 : 20 } };
  let job = queued;
  while (isUnderWay(job)) {
    onProgress?.(job);
    job = await answer(api.GET("/jobs/{id}", { params, signal }));
  }
  if (job.state === "done" || job.state === "waiting") return job;
  throw job.error ? new ApiError(job.error) : refuse("cancelled", "It was cancelled.", "");
}

export function cancelJob(id: string): Promise<Job> {
  return answer(api.POST("/jobs/{id}/cancel", { params: { path: { id } } }));
}

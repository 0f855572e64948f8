import { answer, API_ROOT } from "./client";
import { waitForJob } from "./jobs";
import type { Job } from "./types";

/** Has the browser save what a GET of `route` answers. */
export function download(route: string, query: Record<string, string> = {}): void {
  const search = new URLSearchParams(query).toString();
  const link = document.createElement("a");
  link.href = API_ROOT + route + (search && `?${search}`);
  link.download = "";
  link.click();
}

export function downloadExport(id: string): void {
  download(`/exports/${encodeURIComponent(id)}`);
}

/** Waits for the export that `call` queues, and saves its file. */
export async function exportAndDownload(call: Promise<{ data?: Job }>): Promise<void> {
  const job = await waitForJob(await answer(call));
  downloadExport((job.answer as { export: string }).export);
}

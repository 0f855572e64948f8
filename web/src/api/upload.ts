// Sending a file. fetch cannot tell how much has gone, so this uses XMLHttpRequest.
import { API_ROOT, api, csrfHeader, failure } from "./client";
import { refuse, unreachable } from "./error";
import type { Upload } from "./types";

export interface Sending {
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

/** Sends `file` as the body of a request to `route`, and gives the JSON answer. */
export function sendFile<Answer>(
  method: "POST" | "PUT",
  route: string,
  query: Record<string, string>,
  file: Blob,
  { onProgress, signal }: Sending = {},
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const cancelled = refuse("cancelled", "The upload was cancelled.", "");
    if (signal?.aborted) return reject(cancelled);
    const request = new XMLHttpRequest();
    request.open(method, `${API_ROOT}${route}?${new URLSearchParams(query)}`);
    request.setRequestHeader(...csrfHeader());
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(total ? loaded / total : 0);
    request.onload = () => {
      if (request.status >= 300) reject(failure(request.status, request.responseText));
      else resolve(request.responseText);
    };
    request.onerror = () => reject(unreachable());
    request.onabort = () => reject(cancelled);
    signal?.addEventListener("abort", () => request.abort(), { once: true });
    request.send(file);
  }).then((text) => JSON.parse(text as string) as Answer);
}

// A browser keeps few connections to a server, so files go in turn and leave it some for the rest.
let lastUpload: Promise<unknown> = Promise.resolve();

/** Stores a file on the server. Its id stands for it in an inspection or a load. */
export function uploadFile(file: File, sending?: Sending): Promise<Upload> {
  const send = (): Promise<Upload> =>
    sendFile("POST", "/uploads", { name: file.name }, file, sending);
  const upload = lastUpload.then(send, send);
  lastUpload = upload;
  return upload;
}

/** Gives back the room of an upload that will not be loaded. If that fails, it expires anyway. */
export function discardUpload(id: string): void {
  api.DELETE("/uploads/{id}", { params: { path: { id } } }).catch(() => undefined);
}

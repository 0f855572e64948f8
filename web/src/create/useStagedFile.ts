// A file that is uploaded while the person is still deciding what to make of it.
import { useEffect, useState } from "react";
import type { Upload } from "../api/types";
import { discardUpload, type Sending, uploadFile } from "../api/upload";

/** Takes the upload over, so that it is not discarded, and waits for it to end. */
type Claim = (sending: Sending) => Promise<Upload>;

export interface StagedFile {
  fraction: number;
  upload?: Upload;
  error?: unknown;
  claim?: Claim;
  isClaimed?: boolean;
}

/** Uploads `file`, afresh for each `attempt`. Unless it is claimed, it goes with the component. */
export function useStagedFile(file: File, attempt = 0): StagedFile {
  const [staged, setStaged] = useState<StagedFile>({ fraction: 0 });
  useEffect(() => {
    const sending = new AbortController();
    let claimant: Sending | undefined;
    let isCurrent = true;
    const update = (change: Partial<StagedFile>): void => {
      if (isCurrent) setStaged((old) => ({ ...old, ...change }));
    };
    const stored = uploadFile(file, {
      signal: sending.signal,
      onProgress(fraction) {
        update({ fraction });
        claimant?.onProgress?.(fraction);
      },
    });
    const claim: Claim = (taker) => {
      claimant = taker;
      update({ isClaimed: true });
      taker.signal?.addEventListener("abort", () => sending.abort());
      return stored;
    };
    setStaged({ fraction: 0, claim });
    stored.then(
      (upload) => update({ upload }),
      (error: unknown) => update({ error }),
    );
    return () => {
      isCurrent = false;
      if (claimant) return;
      sending.abort();
      stored.then(
        ({ id }) => discardUpload(id),
        () => undefined,
      );
    };
  }, [file, attempt]);
  return staged;
}

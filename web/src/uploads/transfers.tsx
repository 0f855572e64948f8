// Files on their way in. They go on while the person moves between screens.
import { createContext, type ReactNode, use, useMemo, useRef, useState } from "react";
import { refreshAll } from "../api/cache";
import { cancelJob, waitForJob } from "../api/jobs";
import type { Job } from "../api/types";
import { useWarningOnClosing } from "../ui/LeaveGuard";
import { notifyError } from "../ui/notify";

export interface Transfer {
  id: number;
  /** The file's name. */
  title: string;
  /** The page of what it goes into. */
  address: string;
  /** How much has been sent, from 0 to 1. */
  sent: number;
  /** Its load, once the file has arrived. */
  job?: Job;
  ended: boolean;
  error?: unknown;
  cancel: () => void;
}

/** How a transfer's work tells of itself. It can be given to `uploadFile` as it is. */
export interface Tracking {
  onProgress: (fraction: number) => void;
  signal: AbortSignal;
  /** As `waitForJob`, and shows the job's progress. */
  follow: (job: Job) => Promise<Job>;
}

interface Tracker {
  /** Runs `work`, shows it in the progress panel, and gives what it gives or throws. */
  track: <T>(
    title: string,
    address: string,
    work: (tracking: Tracking) => Promise<T>,
  ) => Promise<T>;
  /** Takes off the panel those that have ended, or only those that lead to `address`. */
  clear: (address?: string) => void;
}

// Apart, so that a screen which only starts transfers is not drawn again as they progress.
const TrackerContext = createContext<Tracker | null>(null);
const TransfersContext = createContext<Transfer[]>([]);

export function useTracker(): Tracker {
  const tracker = use(TrackerContext);
  if (!tracker) throw new Error("useTracker is for screens inside the frame.");
  return tracker;
}

export function useTransfers(): Transfer[] {
  return use(TransfersContext);
}

export function TransfersProvider({ children }: { children: ReactNode }): ReactNode {
  const [transfers, setTransfers] = useState<Transfer[]>([]);
  const lastId = useRef(0);
  // A job outlives the page, but a file that is still being sent does not.
  useWarningOnClosing(transfers.some(({ job, ended }) => !job && !ended));

  const tracker = useMemo<Tracker>(
    () => ({
      async track(title, address, work) {
        const id = ++lastId.current;
        const update = (change: Partial<Transfer>): void =>
          setTransfers((all) => all.map((one) => (one.id === id ? { ...one, ...change } : one)));
        const sending = new AbortController();
        const cancel = (): void => sending.abort();
        setTransfers((all) => [...all, { id, title, address, sent: 0, ended: false, cancel }]);

        async function follow(queued: Job): Promise<Job> {
          update({ cancel: () => void cancelJob(queued.id).catch(notifyError) });
          void refreshAll();
          const job = await waitForJob(queued, { onProgress: (now) => update({ job: now }) });
          update({ job });
          return job;
        }
        try {
          const onProgress = (sent: number): void => update({ sent });
          return await work({ onProgress, signal: sending.signal, follow });
        } catch (error) {
          update({ error });
          throw error;
        } finally {
          update({ ended: true });
          void refreshAll();
        }
      },
      clear(address) {
        const stays = (one: Transfer): boolean =>
          !one.ended || one.address !== (address ?? one.address);
        setTransfers((all) => all.filter(stays));
      },
    }),
    [],
  );
  return (
    <TrackerContext value={tracker}>
      <TransfersContext value={transfers}>{children}</TransfersContext>
    </TrackerContext>
  );
}

import { Anchor, Badge, Progress, Text } from "@mantine/core";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { Link } from "react-router";
import { refreshAll } from "../api/cache";
import { api } from "../api/client";
import { ApiError } from "../api/error";
import { cancelJob, isUnderWay } from "../api/jobs";
import { useMe } from "../api/me";
import type { Job, Outcome } from "../api/types";
import { PlaceLink } from "../catalog/cells";
import { Stages } from "../catalog/sources/Stages";
import { Aside, DatasetLink, RowButton, Titled, When } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { BadRows } from "../loading/BadRows";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { counted, formatCount } from "../ui/format";
import { Prose } from "../ui/states";
import { WriteButton } from "./WriteButton";

export const JOB_STATES: Record<Job["state"], { label: string; colour: string }> = {
  queued: { label: "Queued", colour: "gray" },
  running: { label: "Running", colour: "blue" },
  waiting: { label: "Needs approval", colour: "yellow" },
  done: { label: "Done", colour: "teal" },
  failed: { label: "Failed", colour: "red" },
  cancelled: { label: "Cancelled", colour: "gray" },
};

const OPERATIONS: Partial<Record<string, string>> = {
  "datasets.load": "Load",
  "files.inspect": "Review of files",
  "datasets.export": "Export",
  "exports.create": "Export of a query",
  "results.save": "Saving an answer",
  "derived.create": "Derivation",
  "derived.rebuild": "Rebuild",
  "feeds.sync": "Sync",
  "dead_letters.replay": "Replay of dead letters",
  "sources.scan": "Scan",
  "resources.load": "Load from a source",
  "findings.export": "Export of findings",
  "datasets.verify": "Verification",
  "datasets.optimize": "Compaction",
  "datasets.vacuum": "Vacuum",
  "trash.empty": "Emptying the trash",
};

export function isUnfinished(job: Job): boolean {
  return isUnderWay(job) || job.state === "waiting";
}

function describeAnswer(job: Job): string {
  const done = (job.answer ?? {}) as Partial<Outcome> & { rows?: unknown };
  const { added = 0, updated = 0, removed = 0, rows } = done;
  if (done.dry_run) return "A rehearsal: nothing was written.";
  if (done.changed === false) return "Nothing changed.";
  if (!done.changed) return typeof rows === "number" ? counted(rows, "row") : "";
  const [a, u, r] = [added, updated, removed].map(formatCount);
  return `Version ${done.version}: ${a} added, ${u} updated, ${r} removed.`;
}

function Standing({ job }: { job: Job }): ReactNode {
  if (job.stages?.length && !job.error) return <Stages stages={job.stages} />;
  if (job.state === "running" && job.total_bytes > 0) {
    return (
      <>
        <Progress aria-label="Progress" value={(100 * job.bytes) / job.total_bytes} miw={120} />
        <Aside>{counted(job.rows, "row")} so far</Aside>
      </>
    );
  }
  if (job.state === "waiting") {
    return (
      <Anchor component={Link} to="/approvals" inherit>
        Waits for proposal {job.proposal}
      </Anchor>
    );
  }
  return (
    <Text inherit lineClamp={2} style={{ overflowWrap: "anywhere" }}>
      <Prose>{job.error?.message ?? describeAnswer(job)}</Prose>
    </Text>
  );
}

function Subject({ operation, dataset: name }: Pick<Job, "operation" | "dataset">): ReactNode {
  if (!name || operation === "findings.export") return name;
  if (operation === "sources.scan") return <PlaceLink to={{ name }} />;
  return <DatasetLink name={name} tab="history" />;
}

/** A job that ends may have changed anything else on screen. */
function useRefreshAsJobsEnd(jobs: Job[]): void {
  const unfinished = jobs.filter(isUnfinished).length;
  const before = useRef(unfinished);
  useEffect(() => {
    if (unfinished < before.current) void refreshAll();
    before.current = unfinished;
  }, [unfinished]);
  // The list may go away with its last job.
  useEffect(() => () => void (before.current > 0 && refreshAll()), []);
}

interface JobTableProps extends Pick<ComponentProps<typeof ListTable>, "label" | "more"> {
  jobs: Job[];
  /** Leaves out the dataset's name. */
  ofOneDataset?: boolean;
}

export function JobTable({ jobs, ofOneDataset, ...table }: JobTableProps): ReactNode {
  const me = useMe();
  const { dialog, show, close } = useDialog();
  useRefreshAsJobsEnd(jobs);
  const cancel = ({ id }: Job): void =>
    show(
      <ConfirmDialog
        title="Stop this job?"
        action="Stop job"
        danger
        onClose={close}
        onSubmit={() => cancelJob(id)}
      >
        Unless it has landed by then, it writes nothing.
      </ConfirmDialog>,
    );
  const actions = (job: Job): ReactNode => {
    const { id, error, author } = job;
    const mayEnd = me.permissions.includes("administer") || author.split(" (")[0] === me.name;
    const reasons = error && (
      <Dialog title="Why it failed" size="lg" onClose={close}>
        <BadRows error={new ApiError(error)} />
      </Dialog>
    );
    return (
      <>
        {job.state === "failed" && <RowButton onClick={() => show(reasons)}>Reasons</RowButton>}
        {mayEnd && isUnfinished(job) && <RowButton onClick={() => cancel(job)}>Stop</RowButton>}
        {mayEnd && !isUnfinished(job) && (
          <WriteButton write={() => api.DELETE("/jobs/{id}", { params: { path: { id } } })}>
            Dismiss
          </WriteButton>
        )}
      </>
    );
  };
  return (
    <>
      <ListTable
        {...table}
        items={jobs}
        keyOf={({ id }) => id}
        columns={{
          Job: ({ operation, dataset }) => (
            <Titled title={OPERATIONS[operation] ?? operation}>
              {!ofOneDataset && <Subject operation={operation} dataset={dataset} />}
            </Titled>
          ),
          State: ({ state }) => (
            <Badge color={JOB_STATES[state].colour} miw="max-content">
              {JOB_STATES[state].label}
            </Badge>
          ),
          Details: (job) => <Standing job={job} />,
          When: ({ created_at, author }) => <When at={created_at} by={author} />,
        }}
        actions={actions}
      />
      {dialog}
    </>
  );
}

import { NativeSelect } from "@mantine/core";
import { IconProgress } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { api } from "../api/client";
import type { Job } from "../api/types";
import { usePages } from "../lists/usePages";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { isUnfinished, JOB_STATES, JobTable } from "./JobTable";

export function JobsPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const state = (search.get("state") ?? undefined) as Job["state"] | undefined;
  const { query, more } = usePages(
    ["jobs", state],
    (paging) => api.GET("/jobs", { params: { query: { state, ...paging } } }),
    ({ jobs }) => jobs.some(isUnfinished),
  );
  const jobs = query.data?.flatMap((page) => page.jobs) ?? [];
  return (
    <>
      <PageHeader
        title="Jobs"
        description="Loads, exports and upkeep, newest first. A job is forgotten 30 days after it ends."
      >
        <NativeSelect
          aria-label="State"
          data={[
            { value: "", label: "All states" },
            ...Object.entries(JOB_STATES).map(([value, { label }]) => ({ value, label })),
          ]}
          value={state ?? ""}
          onChange={({ target }) => setSearch(target.value ? { state: target.value } : {})}
        />
      </PageHeader>
      <Loaded query={query}>
        {() =>
          jobs.length === 0 ? (
            <Empty title={state ? "No job is in that state" : "No jobs"} icon={IconProgress}>
              An upload or an export runs as a job, and goes on if you leave the page.
            </Empty>
          ) : (
            <JobTable label="Jobs" jobs={jobs} more={more} />
          )
        }
      </Loaded>
    </>
  );
}

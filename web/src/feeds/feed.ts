// A dataset's feed, as the screens read it and run it.
import { useIsMutating, useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { refreshAll } from "../api/cache";
import { answer, api } from "../api/client";
import { waitForJob } from "../api/jobs";
import type { Body, Dataset, Schemas } from "../api/types";
import { isTable, takesWrites } from "../dataset/kinds";
import { verdict } from "../rows/OutcomeSummary";
import { notifyDone, notifyError } from "../ui/notify";

export type Feed = Schemas["FeedsShowAnswer"];
export type Way = NonNullable<Feed["way"]>;
export type Settings = Partial<NonNullable<Feed["settings"]>>;

const POLL_MS = 2_000;

export const WAY_LABELS: Record<Way, string> = {
  database: "Database",
  capture: "PostgreSQL capture",
  files: "Remote files",
  web_file: "A file at a web address",
  rest: "REST API",
  kafka: "Kafka",
};

export const isStream = (way?: Way): boolean => way === "capture" || way === "kafka";

/** It keeps itself fresh if there is a feed, since the server runs that by itself. */
export function useFeed({ name, kind }: Dataset): UseQueryResult<Feed> {
  return useQuery({
    queryKey: ["feed", name],
    enabled: isTable({ kind }),
    queryFn: () => answer(api.GET("/datasets/{name}/feed", { params: { path: { name } } })),
    refetchInterval: ({ state: { data } }) => (data?.way ? POLL_MS : false),
  });
}

export function useFeeds(): UseQueryResult<Feed[]> {
  return useQuery({
    queryKey: ["feeds"],
    queryFn: async () => (await answer(api.GET("/feeds"))).feeds,
  });
}

/** As `takesWrites`, and only its source writes a captured dataset. */
export function useTakesWrites(dataset: Dataset): boolean {
  return useFeed(dataset).data?.way !== "capture" && takesWrites(dataset);
}

/** The same, for choosing among datasets. */
export function useWritable<One extends Pick<Dataset, "name" | "kind" | "permissions">>(
  datasets: One[] = [],
): One[] {
  const { data: feeds = [] } = useFeeds();
  const captured = new Set(feeds.filter(({ way }) => way === "capture").map((one) => one.dataset));
  return datasets.filter((one) => takesWrites(one) && !captured.has(one.name));
}

export function setFeed(name: string, body: Body<"feeds.set">): Promise<Feed> {
  return answer(api.PATCH("/datasets/{name}/feed", { params: { path: { name } }, body }));
}

async function sync(name: string): Promise<void> {
  const queued = await answer(api.POST("/datasets/{name}/syncs", { params: { path: { name } } }));
  const job = await waitForJob(queued);
  notifyDone(
    job.state === "waiting"
      ? `The sync of ${name} waits for an approval.`
      : verdict(job.answer as Schemas["FeedsSyncAnswer"]),
  );
}

/** A sync that is started goes on, and tells how it went, after its screen has been left. */
export function useSync(name: string): { start: () => void; isRunning: boolean } {
  const mutationKey = ["sync", name];
  const { mutate } = useMutation({
    mutationKey,
    mutationFn: () => sync(name),
    onError: notifyError,
    onSettled: refreshAll,
  });
  return { start: () => mutate(), isRunning: useIsMutating({ mutationKey }) > 0 };
}

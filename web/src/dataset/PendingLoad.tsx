import { Button, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { useNavigate } from "react-router";
import { refreshAll } from "../api/cache";
import { answer, api } from "../api/client";
import { ApiError } from "../api/error";
import { fetchDataset } from "../api/queries";
import type { Job } from "../api/types";
import { useWrite } from "../api/useWrite";
import type { Item } from "../browse/items";
import { BadRows } from "../loading/BadRows";
import { collectionAddress } from "../ui/addresses";
import { ErrorState } from "../ui/states";
import { LoadStatus } from "../uploads/LoadStatus";

const POLL_MS = 1_500;

/** The job of the dataset's upload, if it is the user's to see. Its end refreshes the screen. */
function useLoadJob({ name, job: id, status }: Item): Job | undefined {
  const isPending = status === "pending";
  const { data } = useQuery({
    queryKey: ["load job", name, id],
    refetchInterval: isPending && POLL_MS,
    queryFn: async () => {
      const { jobs } = await answer(api.GET("/jobs", { params: { query: { dataset: name } } }));
      const job = jobs.find((each) => each.id === id);
      // Of another person's job, only the dataset itself tells the end.
      const hasEnded = job ? Boolean(job.finished_at) : (await fetchDataset(name)).job !== id;
      return { job, hasEnded };
    },
  });
  const isOutdated = isPending && data?.hasEnded;
  useEffect(() => {
    if (isOutdated) void refreshAll();
  }, [isOutdated, id]);
  return data?.job;
}

/** The upload that a pending dataset waits for, or the one that failed to create it. */
export function PendingLoad({ dataset }: { dataset: Item }): ReactNode {
  const job = useLoadJob(dataset);
  const navigate = useNavigate();
  const dismiss = useWrite(
    (id: string) => answer(api.DELETE("/jobs/{id}", { params: { path: { id } } })),
    () => navigate(collectionAddress(dataset.collection_id)),
  );
  if (dataset.status === "pending") {
    return (
      <Stack gap={6}>
        <Text size="sm">An upload is on its way. This page will update when it lands.</Text>
        {job && <LoadStatus job={job} />}
      </Stack>
    );
  }
  return (
    <>
      <Text size="sm">
        The upload that was to create this dataset did not land. Correct the file and add it again.
      </Text>
      <BadRows error={job?.error && new ApiError(job.error)} />
      <ErrorState error={dismiss.error} />
      {job && (
        <Group>
          <Button
            variant="default"
            loading={dismiss.isPending}
            onClick={() => dismiss.mutate(job.id)}
          >
            Dismiss
          </Button>
        </Group>
      )}
    </>
  );
}

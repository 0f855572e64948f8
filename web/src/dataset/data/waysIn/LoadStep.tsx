import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../../api/client";
import { hasCode } from "../../../api/error";
import type { Body, Dataset, Job, Outcome, Upload } from "../../../api/types";
import { UploadReview } from "../../../loading/UploadReview";
import { type Review, useReview } from "../../../loading/useReview";
import { OutcomeSummary } from "../../../rows/OutcomeSummary";
import { datasetAddress } from "../../../ui/addresses";
import { formatBytes } from "../../../ui/format";
import { ErrorState } from "../../../ui/states";
import { useTracker } from "../../../uploads/transfers";
import { awaitsColumns, ModeChoice, usualMode } from "./ModeChoice";

function merges({ inspection, choices }: Review): boolean {
  if (inspection?.outcome !== "merge") return false;
  return choices.add_columns === true || inspection.new_columns.length === 0;
}

function Finished({ job, onClose }: { job: Job; onClose: () => void }): ReactNode {
  return (
    <Stack>
      {job.state === "waiting" ? (
        <Text size="sm" role="status">
          The upload changes the structure, so it waits with proposal {job.proposal}. It will land
          when that is approved.
        </Text>
      ) : (
        <OutcomeSummary outcome={job.answer as Outcome} />
      )}
      <Group justify="flex-end">
        {/* eslint-disable-next-line jsx-a11y/no-autofocus -- the button that had focus is gone */}
        <Button autoFocus onClick={onClose}>
          Done
        </Button>
      </Group>
    </Stack>
  );
}

interface LoadStepProps {
  dataset: Dataset;
  uploads: Upload[];
  /** Told when a load takes the uploads, and when it fails and so gives them back. */
  onTaken: (taken: boolean) => void;
  onBack: () => void;
  onClose: () => void;
}

/** The review of files that have been sent, and their load. Those of an object dataset need none. */
export function LoadStep({ dataset, uploads, onTaken, onBack, onClose }: LoadStepProps): ReactNode {
  const { name, permissions } = dataset;
  const isTable = dataset.kind !== "object";
  const [initialises] = useState(awaitsColumns(dataset));
  const files = uploads.map(({ id }) => id);
  const review = useReview(isTable ? files : [], name, {
    // A mode that is given to the first load becomes the dataset's own.
    mode: initialises ? undefined : usualMode(dataset),
    add_columns: isTable && permissions.includes("propose"),
  });
  const { track, clear } = useTracker();
  const address = datasetAddress(dataset, "data");
  const load = useMutation({
    mutationFn: (body: Body<"datasets.load">) =>
      track(uploads.map((upload) => upload.name).join(", "), address, async ({ follow }) =>
        follow(
          await answer(api.POST("/datasets/{name}/loads", { params: { path: { name } }, body })),
        ),
      ),
    onMutate: () => onTaken(true),
    // With no answer, the load may still be under way.
    onError: (error) => onTaken(hasCode(error, "unreachable")),
  });
  // This runs only if the dialog is still open to tell the end, so that the panel need not.
  const onSettled = () => clear(address);
  if (load.data) return <Finished job={load.data} onClose={onClose} />;

  const body = { ...review.choices, files };
  const refusal = JSON.stringify(body) === JSON.stringify(load.variables) ? load.error : null;
  const action = initialises
    ? "Initialise and upload"
    : merges(review)
      ? "Merge and upload"
      : "Upload";
  return (
    <Stack>
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" truncate>
          {uploads.map((upload) => `${upload.name} (${formatBytes(upload.bytes)})`).join(", ")}
        </Text>
        <Button
          size="compact-xs"
          variant="subtle"
          flex="none"
          disabled={load.isPending}
          onClick={onBack}
        >
          Choose other files
        </Button>
      </Group>
      <ModeChoice
        dataset={dataset}
        newKey={review.choices.key}
        value={review.choices.mode}
        onChange={(mode) => review.choose({ ...review.choices, mode })}
      />
      {isTable ? (
        <UploadReview
          review={{ ...review, error: refusal ?? review.error }}
          name={name}
          initialises={initialises}
        />
      ) : (
        <ErrorState error={refusal} />
      )}
      <Group
        justify="flex-end"
        gap="xs"
        pos="sticky"
        bottom={0}
        py="sm"
        my={-12}
        bg="var(--mantine-color-body)"
      >
        {merges(review) && review.inspection?.needs_approval && (
          <Text size="sm" c="dimmed" flex={1}>
            The upload will wait until its change of structure is approved.
          </Text>
        )}
        <Button variant="default" onClick={onClose}>
          {load.isPending ? "Go on in the background" : "Cancel"}
        </Button>
        <Button
          disabled={isTable && !review.isReady}
          loading={load.isPending}
          onClick={() => load.mutate(body, { onSettled })}
        >
          {action}
        </Button>
      </Group>
    </Stack>
  );
}

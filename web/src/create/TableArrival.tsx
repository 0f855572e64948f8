import { IconTable } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import { answer, api } from "../api/client";
import { UploadReview } from "../loading/UploadReview";
import { type Review, useReview } from "../loading/useReview";
import { counted } from "../ui/format";
import { Note, Sending, Underway } from "../uploads/LoadStatus";
import type { ArrivalProps, Plan } from "./arrival";
import { ArrivalCard } from "./ArrivalCard";
import { useDatasetName } from "./useDatasetName";
import { useStagedFile } from "./useStagedFile";

function summary({ isBusy, error, inspection }: Review): string {
  if (error && !isBusy) return "Cannot be loaded as it is";
  if (isBusy || !inspection) return "Reading…";
  return `A table of ${counted(inspection.rows, "row")} and ${counted(inspection.columns.length, "column")}`;
}

/** A file that becomes a table. It can be created before it has been uploaded or reviewed. */
export function TableArrival(props: ArrivalProps): ReactNode {
  const { file, idea } = props.arrival;
  const [attempt, setAttempt] = useState(0);
  const { upload, fraction, error, claim, isClaimed } = useStagedFile(file, attempt);
  // Its load takes the upload away, so an inspection that is still running is given up.
  const review = useReview(upload && !isClaimed ? [upload.id] : []);
  const naming = useDatasetName(idea);
  const { name, isUsable } = naming;
  const { choices } = review;
  const isBlocked = Boolean(review.error);

  const plan = useMemo((): Plan | undefined => {
    if (!claim || !isUsable || isBlocked) return undefined;
    return {
      name,
      kind: "delta",
      async carryOut(collection, tracking) {
        const { id } = await claim(tracking);
        // Should someone take the name meanwhile, if_version keeps these rows out of their dataset.
        const body = { ...choices, files: [id], collection, if_version: 0 };
        const params = { path: { name } };
        return tracking.follow(await answer(api.POST("/datasets/{name}/loads", { params, body })));
      },
    };
  }, [claim, isUsable, isBlocked, name, choices]);

  // A load uses its upload up, even if it fails.
  function retry(): void {
    setAttempt(attempt + 1);
    props.onRetry();
  }

  const failure = props.failure ?? error;
  const arrived = isClaimed ? <Underway label="Loading" /> : <Note>{summary(review)}</Note>;
  const status = upload ? arrived : <Sending fraction={fraction} />;
  return (
    <ArrivalCard
      {...props}
      icon={IconTable}
      naming={naming}
      plan={plan}
      failure={failure}
      onRetry={retry}
      needsAttention={isBlocked}
      status={failure ? <Note>Not loaded</Note> : status}
    >
      {upload && (review.inspection ?? !isClaimed) && (
        <UploadReview review={review} name={name} initialises />
      )}
    </ArrivalCard>
  );
}

import { Stack } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { LoadRefusal } from "../loading/LoadRefusal";
import { ReadingOptions } from "../loading/ReadingOptions";
import { useReview } from "../loading/useReview";
import type { Structure } from "../structure/draft";
import { ErrorState } from "../ui/states";
import { Note, Sending, Underway } from "../uploads/LoadStatus";
import { useStagedFile } from "./useStagedFile";

interface InferFromFileProps {
  file: File;
  /** The new dataset's. */
  name: string;
  onInferred: (structure: Structure) => void;
}

/** Reads a file for its columns, and asks only if the file leaves something open. */
export function InferFromFile({ file, name, onInferred }: InferFromFileProps): ReactNode {
  const { upload, fraction, error } = useStagedFile(file);
  const review = useReview(upload ? [upload.id] : []);
  const columns = review.isReady ? review.inspection?.columns : undefined;
  useEffect(() => {
    // The person is about to approve them, so they are no longer guesses.
    const stated = columns?.map((column) => ({ ...column, guessed: false, always_blank: false }));
    if (stated) onInferred({ columns: stated });
  }, [columns, onInferred]);

  if (error) return <ErrorState error={error} />;
  if (!upload) return <Sending fraction={fraction} />;
  if (columns) return <Note>{`Inferred from ${file.name}. Its rows are not loaded.`}</Note>;
  return (
    <Stack gap="sm">
      {review.isBusy && <Underway label={`Reading ${file.name}`} />}
      <LoadRefusal error={review.error} review={review} name={name} />
      {(Boolean(review.error) || Object.keys(review.choices).length > 0) && (
        <ReadingOptions value={review.choices} onChange={review.choose} />
      )}
    </Stack>
  );
}

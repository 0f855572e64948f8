import { Button, Group, Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Dataset, Upload } from "../../../api/types";
import { discardUpload, uploadFile } from "../../../api/upload";
import { Dialog } from "../../../ui/Dialog";
import { ErrorState } from "../../../ui/states";
import { Sending } from "../../../uploads/LoadStatus";
import { LoadStep } from "./LoadStep";

/** Sends files one by one. If one fails, those before it are taken back. */
async function sendAll(
  files: File[],
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Upload[]> {
  const uploads: Upload[] = [];
  try {
    for (const file of files) {
      const report = (part: number) => onProgress((uploads.length + part) / files.length);
      uploads.push(await uploadFile(file, { signal, onProgress: report }));
    }
    return uploads;
  } catch (error) {
    for (const { id } of uploads) discardUpload(id);
    throw error;
  }
}

function FileStep(props: { dataset: Dataset; onSent: (uploads: Upload[]) => void }): ReactNode {
  const [fraction, setFraction] = useState(0);
  const sending = useRef<AbortController>(null);
  useEffect(() => () => sending.current?.abort(), []);
  const send = useMutation({
    mutationFn: (files: File[]) => {
      sending.current = new AbortController();
      return sendAll(files, sending.current.signal, setFraction);
    },
    onSuccess: props.onSent,
  });
  if (send.isPending) return <Sending fraction={fraction} />;
  return (
    <Stack>
      <Dropzone
        onDrop={(files) => files.length > 0 && send.mutate(files)}
        inputProps={{ "aria-label": "Files to upload" }}
        useFsAccessApi={false}
      >
        <Stack align="center" gap={4} py={48} ta="center">
          <IconUpload size={28} stroke={1.5} aria-hidden />
          <Text fw={600}>Drop files here, or click to choose them</Text>
          <Text size="sm" c="dimmed">
            {props.dataset.kind === "object"
              ? "Files of any kind. Together they make one version."
              : "CSV, Parquet, JSON or Excel. You review them before anything is written."}
          </Text>
        </Stack>
      </Dropzone>
      <ErrorState error={send.error} />
    </Stack>
  );
}

export function UploadDialog(props: { dataset: Dataset; onClose: () => void }): ReactNode {
  const { dataset, onClose } = props;
  const [uploads, setUploads] = useState<Upload[]>();
  // A load that is under way or waiting still needs its files, and one that landed removed them.
  const areTaken = useRef(false);
  const discard = () => {
    if (!areTaken.current) uploads?.forEach(({ id }) => discardUpload(id));
    setUploads(undefined);
  };
  const close = () => {
    discard();
    onClose();
  };
  return (
    <Dialog
      title={`Upload to ${dataset.name}`}
      size={900}
      closeOnClickOutside={!uploads}
      onClose={close}
    >
      {uploads ? (
        <LoadStep
          dataset={dataset}
          uploads={uploads}
          onTaken={(taken) => (areTaken.current = taken)}
          onBack={discard}
          onClose={close}
        />
      ) : (
        <Stack>
          <FileStep dataset={dataset} onSent={setUploads} />
          <Group justify="flex-end">
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
          </Group>
        </Stack>
      )}
    </Dialog>
  );
}

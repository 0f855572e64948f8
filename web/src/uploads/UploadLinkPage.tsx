// Where an upload link leads. Its bearer need not be signed in.
import { Stack, Text } from "@mantine/core";
import { useMap } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import { isUnderWay } from "../api/jobs";
import type { Job } from "../api/types";
import { sendFile } from "../api/upload";
import { FileDropzone } from "../ui/FileDropzone";
import { formatBytes, formatTime } from "../ui/format";
import { LonePage } from "../ui/LonePage";
import { ErrorState, Loading } from "../ui/states";
import { useLinkToken } from "../ui/useLinkToken";
import { Failure, LoadStatus, Sending } from "./LoadStatus";

const POLL_MS = 1_000;

interface Sent {
  fraction: number;
  job?: Job;
  error?: unknown;
}

function Entry({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Stack component="li" gap={2}>
      <Text size="sm" fw={500} truncate>
        {title}
      </Text>
      {children}
    </Stack>
  );
}

export function UploadLinkPage(): ReactNode {
  const token = useLinkToken();
  const files = useMap<File, Sent>();
  const link = useQuery({
    queryKey: ["upload-link", token],
    queryFn: () => answer(api.GET("/upload-links/{token}", { params: { path: { token } } })),
    refetchInterval: ({ state }) =>
      (!state.error && state.data?.loads.some(isUnderWay) && POLL_MS) || false,
  });
  if (link.isPending) return <Loading />;
  if (link.isError) {
    return (
      <LonePage title="This link does not work">
        <ErrorState error={link.error} />
      </LonePage>
    );
  }
  const { dataset, expires_at, bytes_left, loads } = link.data;

  function send(file: File): Promise<Job> {
    const route = `/upload-links/${encodeURIComponent(token)}`;
    const onProgress = (fraction: number): unknown => files.set(file, { fraction });
    return sendFile("PUT", route, { file_name: file.name }, file, { onProgress });
  }

  async function sendInTurn(chosen: File[]): Promise<void> {
    for (const file of chosen) files.set(file, { fraction: 0 });
    for (const file of chosen) {
      try {
        files.set(file, { fraction: 1, job: await send(file) });
        await link.refetch();
      } catch (error) {
        files.set(file, { fraction: 0, error });
      }
    }
  }

  const sentNow = new Set([...files.values()].map(({ job }) => job?.id));
  const earlier = loads.filter(({ id }) => !sentNow.has(id));
  return (
    <LonePage
      width={560}
      title={`Upload to ${dataset}`}
      description={`This link takes ${formatBytes(bytes_left)} more, until ${formatTime(expires_at)}.`}
    >
      <FileDropzone onFiles={(chosen) => void sendInTurn(chosen)}>
        Each file is checked, and lands whole or not at all.
      </FileDropzone>
      <Stack component="ul" aria-label="Files sent" aria-live="polite" gap="sm" p={0} mb={0}>
        {[...files]
          .map(([file, { fraction, job, error }], index) => (
            <Entry key={index} title={file.name}>
              {job && <LoadStatus job={loads.find(({ id }) => id === job.id) ?? job} />}
              {!job && (error ? <Failure error={error} /> : <Sending fraction={fraction} />)}
            </Entry>
          ))
          .reverse()}
        {earlier.map((job) => (
          <Entry key={job.id} title={`Sent ${formatTime(job.created_at)}`}>
            <LoadStatus job={job} />
          </Entry>
        ))}
      </Stack>
    </LonePage>
  );
}

import { Alert, Badge, Button, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queryClient, refreshAll } from "../../api/cache";
import type { Source } from "../../api/catalog";
import { answer, api } from "../../api/client";
import { waitForJob } from "../../api/jobs";
import type { Body, Job, Schemas } from "../../api/types";
import { Fact, Facts, Panel } from "../../dataset/overview/Panel";
import { Section } from "../../lists/Section";
import { counted, formatCount } from "../../ui/format";
import { notifyDone, notifyError } from "../../ui/notify";
import { Prose } from "../../ui/states";
import { Time } from "../../ui/Time";
import { Troubles } from "../resources/ResourceSearch";
import { Stages } from "./Stages";

export const sourceKey = (name: string): string[] => ["source", name];

export const isScanning = ({ stages }: Source): boolean =>
  stages.some(({ state }) => state === "running");

function describeScan({ answer: done }: Job): string {
  const { listed, read, removed } = done as Schemas["SourcesScanAnswer"];
  const [l, r, g] = [listed, read, removed].map(formatCount);
  return `${l} listed, ${r} read, ${g} gone.`;
}

/** Queues a scan, and keeps what is on screen in step with it until it ends. */
export function useScan(name: string): UseMutationResult<Job, Error, Body<"sources.scan">> {
  const onProgress = (): void => void queryClient.invalidateQueries({ queryKey: sourceKey(name) });
  return useMutation({
    mutationFn: async (body) => {
      const call = api.POST("/sources/{name}/scans", { params: { path: { name } }, body });
      return waitForJob(await answer(call), { onProgress });
    },
    onSuccess: (job) => notifyDone(`${name} is scanned: ${describeScan(job)}`),
    onSettled: refreshAll,
  });
}

export function ScanBadge({ source }: { source: Source }): ReactNode {
  const troubles = source.failed + source.misfits;
  if (isScanning(source)) return <Badge color="blue">Scanning</Badge>;
  if (source.failure) return <Badge color="red">Scan failed</Badge>;
  if (source.stages.length === 0) return <Badge color="gray">Not scanned</Badge>;
  if (troubles > 0)
    return <Badge color="yellow">Scanned, with {counted(troubles, "problem")}</Badge>;
  return <Badge>Scanned</Badge>;
}

export function Scans({ source }: { source: Source }): ReactNode {
  const { name, stages, failure, seen_at, schedule, schedule_zone, next_scan_at } = source;
  const scan = useScan(name);
  const again = source.permissions.includes("write") && stages.length > 0 && (
    <Button
      size="xs"
      variant="default"
      loading={scan.isPending}
      onClick={() => scan.mutate({ all: true }, { onError: notifyError })}
    >
      Read everything again
    </Button>
  );
  return (
    <Stack gap="lg">
      <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
        <Panel title="Last scan" action={again}>
          <Stack gap="sm">
            {stages.length > 0 && <Stages stages={stages} />}
            {failure && (
              <Alert color="red" py="xs">
                <Prose>{failure}</Prose>
              </Alert>
            )}
            <Text size="sm" c="dimmed">
              A scan lists the source, discovers schemas and file sets, and profiles. It reads only
              what is new or has changed.
            </Text>
          </Stack>
        </Panel>
        <Panel title="Found">
          <Facts>
            <Fact label="Resources">{formatCount(source.resources)}</Fact>
            <Fact label="File sets">{formatCount(source.file_sets)}</Fact>
            <Fact label="Last seen">{seen_at ? <Time at={seen_at} /> : "Never"}</Fact>
            <Fact label="Schedule">
              {schedule ? `${schedule} (${schedule_zone || "UTC"})` : "Only on request"}
            </Fact>
            {next_scan_at && (
              <Fact label="Next scan">
                <Time at={next_scan_at} />
              </Fact>
            )}
          </Facts>
        </Panel>
      </SimpleGrid>
      {source.failed + source.misfits > 0 && (
        <Section
          title="Problems"
          description="These cannot be read, or do not fit the file set among whose files they lie."
        >
          <Troubles name={name} />
        </Section>
      )}
    </Stack>
  );
}

import { ActionIcon, Anchor, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconChevronDown, IconChevronUp, IconX } from "@tabler/icons-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "react-router";
import { answer, api } from "../api/client";
import { isUnderWay } from "../api/jobs";
import { useMe } from "../api/me";
import { datasetAddress } from "../ui/addresses";
import { Failure, LoadStatus, Note, Sending } from "./LoadStatus";
import { type Transfer, useTracker, useTransfers } from "./transfers";

const RECENT_JOBS = 50;

/** Puts back on the panel the loads that were under way when the page was loaded. */
function useEarlierLoads(): void {
  const { name } = useMe();
  const { track } = useTracker();
  useEffect(() => {
    async function followAll(): Promise<void> {
      const { jobs } = await answer(
        api.GET("/jobs", { params: { query: { limit: RECENT_JOBS } } }),
      );
      const loads = jobs.filter((job) => job.operation === "datasets.load" && job.author === name);
      await Promise.all(
        loads.filter(isUnderWay).map(({ dataset = "", ...job }) => {
          const address = datasetAddress({ name: dataset, kind: "delta" }, "data");
          return track(dataset, address, ({ follow }) => follow(job));
        }),
      );
    }
    // The panel shows each load's failure, and the jobs page any failure to list them.
    followAll().catch(() => undefined);
  }, [name, track]);
}

function Status({ transfer: { error, job, ended, sent } }: { transfer: Transfer }): ReactNode {
  if (error) return <Failure error={error} />;
  if (job) return <LoadStatus job={job} />;
  return ended ? <Note>Stored.</Note> : <Sending fraction={sent} />;
}

function Item({ transfer }: { transfer: Transfer }): ReactNode {
  const { title, address, ended, error, cancel } = transfer;
  return (
    <Stack component="li" gap={2} px="sm" py={8}>
      <Group justify="space-between" wrap="nowrap" gap="xs" mih={22}>
        <Text size="sm" fw={500} truncate>
          {title}
        </Text>
        {!ended && (
          <Button variant="subtle" color="gray" size="compact-xs" flex="none" onClick={cancel}>
            Cancel
          </Button>
        )}
        {ended && !error && (
          <Anchor component={Link} to={address} size="sm" aria-label={`Open ${title}`}>
            Open
          </Anchor>
        )}
      </Group>
      <Status transfer={transfer} />
    </Stack>
  );
}

function summary(transfers: Transfer[]): string {
  const underWay = transfers.filter(({ ended }) => !ended).length;
  const failed = transfers.filter(({ error }) => error).length;
  if (underWay) return `${underWay} under way`;
  return failed ? `${failed} not loaded` : "finished";
}

export function ProgressPanel(): ReactNode {
  useEarlierLoads();
  const transfers = useTransfers();
  const { clear } = useTracker();
  const [expanded, { toggle }] = useDisclosure(true);
  if (transfers.length === 0) return null;
  return (
    <Paper
      component="section"
      aria-label="Uploads"
      withBorder
      shadow="md"
      pos="fixed"
      right={20}
      bottom={20}
      w={360}
      style={{ zIndex: 100, overflow: "hidden" }}
    >
      <Group gap={2} pl="sm" pr={6} h={40} bg="var(--varve-surface)">
        <Title order={2} fz="sm" flex={1} aria-live="polite">
          Uploads: {summary(transfers)}
        </Title>
        <ActionIcon aria-label="Show the uploads" aria-expanded={expanded} onClick={toggle}>
          {expanded ? <IconChevronDown size={16} /> : <IconChevronUp size={16} />}
        </ActionIcon>
        {transfers.some(({ ended }) => ended) && (
          <ActionIcon aria-label="Clear finished uploads" onClick={() => clear()}>
            <IconX size={16} />
          </ActionIcon>
        )}
      </Group>
      {expanded && (
        <Stack
          component="ul"
          gap={0}
          m={0}
          p={0}
          mah="50dvh"
          tabIndex={0}
          style={{ overflowY: "auto" }}
        >
          {transfers.map((transfer) => (
            <Item key={transfer.id} transfer={transfer} />
          ))}
        </Stack>
      )}
    </Paper>
  );
}

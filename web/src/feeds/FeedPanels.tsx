import { Anchor, Badge, Box, SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { ApiError } from "../api/error";
import type { Dataset } from "../api/types";
import { Fact, Facts, Panel } from "../dataset/overview/Panel";
import { Notes } from "../rows/OutcomeSummary";
import { datasetAddress } from "../ui/addresses";
import { counted, formatBytes, formatTime } from "../ui/format";
import { ErrorState } from "../ui/states";
import { Time } from "../ui/Time";
import { type Feed, useFeed } from "./feed";
import { FeedActions } from "./FeedActions";
import { SourcePanel } from "./SourcePanel";

const STATES: Record<Feed["state"], { label: string; colour: string }> = {
  none: { label: "No feed", colour: "gray" },
  waiting: { label: "Waiting for a topic", colour: "yellow" },
  idle: { label: "Idle", colour: "gray" },
  syncing: { label: "Syncing", colour: "blue" },
  following: { label: "Following", colour: "teal" },
  failing: { label: "Failing", colour: "red" },
  paused: { label: "Paused", colour: "yellow" },
};

function describeLag(way: Feed["way"], lag: number): string {
  if (lag === 0) return "None";
  return way === "kafka" ? counted(lag, "message") : `${formatBytes(lag)} of PostgreSQL's log`;
}

function StatusPanel({ dataset, feed }: { dataset: Dataset; feed: Feed }): ReactNode {
  const { state, way, ran_at, confirmed_at, next_run_at, lag, failures = 0, error } = feed;
  return (
    <Panel
      title="Sync"
      action={dataset.permissions.includes("write") && <FeedActions feed={feed} />}
    >
      <Facts>
        <Fact label="State">
          <Badge color={STATES[state].colour}>{STATES[state].label}</Badge>
          {failures > 1 && ` ${failures} failures in a row`}
        </Fact>
        <Fact label="Last run">{ran_at ? <Time at={ran_at} /> : "Not yet"}</Fact>
        <Fact label="Caught up">{confirmed_at ? <Time at={confirmed_at} /> : "Not yet"}</Fact>
        <Fact label="Next run">
          {next_run_at ? (
            <>
              <Time at={next_run_at} /> ({formatTime(next_run_at)})
            </>
          ) : (
            "None is planned"
          )}
        </Fact>
        {lag != null && <Fact label="Lag">{describeLag(way, lag)}</Fact>}
        {feed.dead_letters > 0 && (
          <Fact label="Set aside">
            <Anchor component={Link} to={datasetAddress(dataset, "integrations")} inherit>
              {counted(feed.dead_letters, "dead letter")}
            </Anchor>
          </Fact>
        )}
      </Facts>
      <Notes notes={feed.notes ?? []} />
      {error && (
        <Box mt="sm">
          <ErrorState error={new ApiError(error)} />
        </Box>
      )}
    </Panel>
  );
}

/** A feed's source, and how it is going. Nothing if there is no feed. */
export function FeedPanels({ dataset }: { dataset: Dataset }): ReactNode {
  const { data: feed, error, refetch } = useFeed(dataset);
  if (!feed?.way) return <ErrorState error={error} onRetry={refetch} />;
  return (
    <SimpleGrid type="container" cols={{ base: 1, "860px": 2 }}>
      <SourcePanel dataset={dataset} feed={feed} />
      <StatusPanel dataset={dataset} feed={feed} />
    </SimpleGrid>
  );
}

import { Button, Stack } from "@mantine/core";
import { IconLock, IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Dataset } from "../api/types";
import { isTable } from "../dataset/kinds";
import { Section } from "../lists/Section";
import { useDialog } from "../lists/useDialog";
import { datasetAddress } from "../ui/addresses";
import { Empty, Loaded } from "../ui/states";
import { DeadLetters } from "./DeadLetters";
import { type Feed, useFeed } from "./feed";
import { FeedDialog } from "./FeedDialog";
import { PushAddresses } from "./PushAddresses";
import { Webhooks } from "./Webhooks";

function FeedOffer({ dataset, feed }: { dataset: Dataset; feed: Feed }): ReactNode {
  const { dialog, show, close } = useDialog();
  const action = feed.way ? (
    <Button size="xs" variant="default" component={Link} to={datasetAddress(dataset)}>
      See its feed
    </Button>
  ) : (
    <Button
      size="xs"
      variant="default"
      leftSection={<IconPlus size={15} aria-hidden />}
      onClick={() => show(<FeedDialog dataset={dataset} feed={feed} onClose={close} />)}
    >
      Add a feed
    </Button>
  );
  const description = feed.way
    ? `Its rows come from ${feed.connection ?? feed.address ?? "a source"}.`
    : "A feed brings rows from a source: on request, on a schedule or live.";
  return (
    <Section title="Feed" description={description} action={action}>
      {dialog}
    </Section>
  );
}

function Incoming({ dataset }: { dataset: Dataset }): ReactNode {
  return (
    <Loaded query={useFeed(dataset)}>
      {(feed) => (
        <>
          <FeedOffer dataset={dataset} feed={feed} />
          {!feed.way && <PushAddresses name={dataset.name} />}
          <DeadLetters name={dataset.name} />
        </>
      )}
    </Loaded>
  );
}

/** What other systems send a dataset, and what it tells them. */
export function IntegrationsTab({ dataset }: { dataset: Dataset }): ReactNode {
  const takesRows = isTable(dataset) && dataset.permissions.includes("write");
  const maintains = dataset.permissions.includes("maintain");
  if (!takesRows && !maintains) {
    return (
      <Empty title="There is nothing here for you to set up" icon={IconLock}>
        A table&rsquo;s feed and events need the write permission, and webhooks need maintain.
      </Empty>
    );
  }
  return (
    <Stack gap="xl">
      {takesRows && <Incoming dataset={dataset} />}
      {maintains && <Webhooks name={dataset.name} />}
    </Stack>
  );
}

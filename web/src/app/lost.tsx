// What is shown when there is no screen to show.
import { Button } from "@mantine/core";
import { IconMapOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link, useRouteError } from "react-router";
import { PageHeader } from "../ui/PageHeader";
import { Empty, ErrorState } from "../ui/states";

export function NoSuchPage(): ReactNode {
  const home = (
    <Button component={Link} to="/" variant="default">
      Go to the datasets
    </Button>
  );
  return (
    <>
      <PageHeader title="Not found" />
      <Empty icon={IconMapOff} title="There is nothing at this address" action={home}>
        It may have been removed, or it may not be shared with you.
      </Empty>
    </>
  );
}

/** After an upgrade, an open page asks for chunks that are gone. Reloading cures that. */
export function ScreenFailure(): ReactNode {
  return (
    <>
      <PageHeader title="This screen could not be shown" />
      <ErrorState error={useRouteError()} onRetry={() => location.reload()} />
    </>
  );
}

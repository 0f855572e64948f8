import { Alert, Anchor } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "react-router";
import { queryClient } from "../api/cache";
import type { Dataset } from "../api/types";
import { datasetAddress } from "../ui/addresses";
import { useFeed } from "./feed";

const TO_THE_MINUTE = "YYYY-MM-DDTHH:MM".length;

/** Above every tab of a dataset whose last sync failed. It also keeps the page up with each run. */
export function FeedNotice({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, version } = dataset;
  const { state, ran_at, confirmed_at, error } = useFeed(dataset).data ?? {};
  // A stream runs every second, and each new version has the page's columns profiled again.
  const run = state === "following" ? confirmed_at?.slice(0, TO_THE_MINUTE) : ran_at;
  useEffect(() => {
    if (run) void queryClient.invalidateQueries({ queryKey: ["dataset", name] });
  }, [name, run]);
  if (!error) return null;
  return (
    <Alert color="yellow" mb="md" py="xs" role="status" icon={<IconAlertCircle aria-hidden />}>
      Its last sync failed, so{" "}
      {version > 0 ? `version ${version} may be behind its source` : "it has no data yet"}.{" "}
      <Anchor component={Link} to={datasetAddress(dataset)} c="inherit" underline="always" inherit>
        The overview has more.
      </Anchor>
    </Alert>
  );
}

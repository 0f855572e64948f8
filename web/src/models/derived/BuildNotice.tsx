import { Alert, Box } from "@mantine/core";
import { IconAlertCircle, IconClock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Dataset } from "../../api/types";
import { LatestProposal } from "../../structure/LatestProposal";
import { Prose } from "../../ui/states";

/** Above every tab of a derived dataset that is not built, or not up with its inputs. */
export function BuildNotice({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, structure, permissions, behind, failure, version } = dataset;
  if (!structure && permissions.includes("propose")) {
    return (
      <Box mb="md">
        <LatestProposal name={name} held={permissions} />
      </Box>
    );
  }
  if (failure) {
    return (
      <Alert color="red" mb="md" py="xs" icon={<IconAlertCircle aria-hidden />}>
        <b>It could not be rebuilt, so version {version} stays.</b> <Prose>{failure}</Prose>
      </Alert>
    );
  }
  if (!behind) return null;
  return (
    <Alert color="yellow" mb="md" py="xs" role="status" icon={<IconClock aria-hidden />}>
      It is behind its inputs, and is rebuilt when its rows are next asked for.
    </Alert>
  );
}

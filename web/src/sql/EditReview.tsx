import { Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { answer, api } from "../api/client";
import { hasCode } from "../api/error";
import type { Outcome } from "../api/types";
import { useWrite } from "../api/useWrite";
import { BadRows } from "../loading/BadRows";
import { OutcomeSummary } from "../rows/OutcomeSummary";
import { datasetAddress } from "../ui/addresses";

/** An edit that has been tried, and the version against which its counts hold. */
export interface Rehearsal {
  sql: string;
  outcome: Outcome;
  version: number;
}

export async function rehearse(sql: string, signal: AbortSignal): Promise<Rehearsal> {
  const outcome = await answer(api.POST("/edits", { body: { sql, dry_run: true }, signal }));
  return { sql, outcome, version: outcome.changed ? outcome.version - 1 : outcome.version };
}

interface EditReviewProps {
  rehearsal: Rehearsal;
  /** The editor no longer holds the statement that was tried. */
  isOutdated: boolean;
  onReviewAgain: () => void;
  onCancel: () => void;
}

/** An edit's counts, and the button that makes it, unless the dataset has changed since. */
export function EditReview(props: EditReviewProps): ReactNode {
  const { sql, outcome, version } = props.rehearsal;
  const edit = useWrite(() => answer(api.POST("/edits", { body: { sql, if_version: version } })));
  const isOvertaken = hasCode(edit.error, "version_moved");
  const history = datasetAddress({ name: outcome.dataset, kind: "delta" }, "history");

  const nextStep = (): ReactNode => {
    if (edit.data) {
      return (
        <Button size="xs" variant="default" component={Link} to={history}>
          Open its version history
        </Button>
      );
    }
    if (props.isOutdated || isOvertaken) {
      return (
        <>
          <Button size="xs" onClick={props.onReviewAgain}>
            Review again
          </Button>
          <Text size="sm" role="alert">
            {isOvertaken ? outcome.dataset : "The statement"} has changed since these counts.
          </Text>
        </>
      );
    }
    if (!outcome.changed) return <Text size="sm">This edit would change no row.</Text>;
    return (
      <>
        <Button
          size="xs"
          color={outcome.removed ? "red" : undefined}
          loading={edit.isPending}
          onClick={() => edit.mutate()}
        >
          Confirm edit
        </Button>
        <Button size="xs" variant="default" disabled={edit.isPending} onClick={props.onCancel}>
          Cancel
        </Button>
      </>
    );
  };

  return (
    <Paper withBorder p="md">
      <Stack gap="sm">
        <Title order={2}>{edit.data ? "The edit was made" : "What this edit would do"}</Title>
        <OutcomeSummary outcome={edit.data ?? outcome} />
        {!isOvertaken && <BadRows error={edit.error} />}
        <Group gap="xs">{nextStep()}</Group>
      </Stack>
    </Paper>
  );
}

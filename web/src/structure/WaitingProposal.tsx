import { Anchor, Badge, Button, Group, Paper, Stack, Text, Textarea } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { answer, api } from "../api/client";
import { useMe } from "../api/me";
import type { Permission } from "../api/types";
import { useWrite } from "../api/useWrite";
import { Aside, DatasetLink } from "../lists/cells";
import { useDialog } from "../lists/useDialog";
import { addressOf } from "../ui/addresses";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { sentenceCase } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";
import { Permitted } from "../ui/Permitted";
import { ErrorState } from "../ui/states";
import { Time } from "../ui/Time";
import { type Proposal, ProposalWords } from "./ProposalWords";

/** A dataset's proposals, newest first; or with no name, all that wait. */
export function useProposals(name?: string): UseQueryResult<Proposal[]> {
  return useQuery({
    queryKey: ["proposals", name],
    queryFn: async () =>
      (await answer(api.GET("/proposals", { params: { query: { name } } }))).proposals,
    staleTime: 0,
  });
}

const isOfStructure = ({ kind }: Proposal): boolean => kind === "dataset";

const UPLOAD_FAILS = "An upload that waits for the proposal fails.";

function RejectDialog(props: { proposal: Proposal; onClose: () => void }): ReactNode {
  const { proposal, onClose } = props;
  const { dataset: name, number } = proposal;
  const [reason, setReason] = useState("");
  return (
    <FormDialog
      title={`Reject the proposal for ${name}`}
      action="Reject"
      danger
      disabled={!reason.trim()}
      onClose={onClose}
      onSubmit={() =>
        api.POST("/datasets/{name}/proposal/reject", {
          params: { path: { name } },
          body: { number, reason },
        })
      }
    >
      <Textarea
        label="Reason"
        description={`Its author sees this. ${isOfStructure(proposal) ? UPLOAD_FAILS : ""}`}
        rows={3}
        data-autofocus
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

interface WaitingProposalProps {
  proposal: Proposal;
  /** The user's permissions on its dataset. */
  held: Permission[];
}

/** A proposal in words, with the means to decide on it. */
export function WaitingProposal({ proposal, held }: WaitingProposalProps): ReactNode {
  const { dataset: name, kind, number, author } = proposal;
  const params = { path: { name } };
  const me = useMe();
  const { dialog, show, close } = useDialog();
  // The number keeps anyone from deciding on a later proposal that they have not read.
  const approve = useWrite(
    () => api.POST("/datasets/{name}/proposal/approve", { params, body: { number } }),
    () =>
      notifyDone(
        isOfStructure(proposal)
          ? `The structure of ${name} has changed.`
          : `The ${kind} ${name} is approved.`,
      ),
  );
  const isOwn = author === me.name || author.startsWith(`${me.name} (`);
  const withdrawal = (
    <ConfirmDialog
      title={`Withdraw the proposal for ${name}`}
      action="Withdraw"
      onClose={close}
      onSubmit={() => api.DELETE("/datasets/{name}/proposal", { params })}
    >
      {isOfStructure(proposal)
        ? `The structure stays as it is. ${UPLOAD_FAILS}`
        : `The ${kind} stays as it is.`}
    </ConfirmDialog>
  );
  return (
    <Paper component="article" aria-label={`Proposal for ${name}`} withBorder p="md">
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start">
          <div>
            <Group gap="xs">
              <Text fw={600} style={{ overflowWrap: "anywhere" }}>
                {kind === "metric" ? (
                  <Anchor component={Link} to={addressOf({ name, kind })} inherit>
                    {name}
                  </Anchor>
                ) : (
                  <DatasetLink name={name} tab="schema" />
                )}
              </Text>
              {!isOfStructure(proposal) && <Badge color="gray">{sentenceCase(kind)}</Badge>}
              <Badge color="yellow">Waiting for approval</Badge>
            </Group>
            <Aside>
              Proposal {number}, by {author}, <Time at={proposal.proposed_at} />
            </Aside>
          </div>
          <Group gap="xs">
            {isOwn && (
              <Button size="xs" variant="default" onClick={() => show(withdrawal)}>
                Withdraw
              </Button>
            )}
            {held.includes("approve") && (
              <Button
                size="xs"
                variant="default"
                onClick={() => show(<RejectDialog proposal={proposal} onClose={close} />)}
              >
                Reject
              </Button>
            )}
            <Permitted needs="approve" held={held}>
              <Button size="xs" loading={approve.isPending} onClick={() => approve.mutate()}>
                Approve
              </Button>
            </Permitted>
          </Group>
        </Group>
        <ProposalWords proposal={proposal} />
        <ErrorState error={approve.error} />
      </Stack>
      {dialog}
    </Paper>
  );
}

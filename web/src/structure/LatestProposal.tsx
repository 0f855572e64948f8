import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import type { Permission } from "../api/types";
import { Loaded } from "../ui/states";
import type { Proposal } from "./ProposalWords";
import { useProposals, WaitingProposal } from "./WaitingProposal";

/** Shows nothing unless it was rejected. */
export function Rejection({ proposal }: { proposal?: Proposal }): ReactNode {
  if (proposal?.state !== "rejected") return null;
  return (
    <Alert color="orange" title={`${proposal.decided_by} rejected proposal ${proposal.number}`}>
      {proposal.reason}
    </Alert>
  );
}

/** The proposal that waits, or why the last was rejected. It needs the propose permission. */
export function LatestProposal({ name, held }: { name: string; held: Permission[] }): ReactNode {
  return (
    <Loaded query={useProposals(name)}>
      {([latest]) =>
        latest?.state === "waiting" ? (
          <WaitingProposal key={latest.number} proposal={latest} held={held} />
        ) : (
          <Rejection proposal={latest} />
        )
      }
    </Loaded>
  );
}

import { Stack } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useModel } from "../api/models";
import { useDataset } from "../api/queries";
import type { Proposal } from "../structure/ProposalWords";
import { useProposals, WaitingProposal } from "../structure/WaitingProposal";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";

function Approval({ proposal }: { proposal: Proposal }): ReactNode {
  return (
    <Loaded query={useDataset(proposal.dataset)}>
      {({ permissions }) => <WaitingProposal proposal={proposal} held={permissions} />}
    </Loaded>
  );
}

function MetricApproval({ proposal }: { proposal: Proposal }): ReactNode {
  return (
    <Loaded query={useModel(proposal.dataset)}>
      {({ permissions }) => <WaitingProposal proposal={proposal} held={permissions} />}
    </Loaded>
  );
}

export function ApprovalsPage(): ReactNode {
  return (
    <>
      <PageHeader
        title="Approvals"
        description="Structures, metrics and derived datasets that wait, oldest first. Approving checks one again, against today's rows."
      />
      <Loaded query={useProposals()}>
        {(proposals) =>
          proposals.length === 0 ? (
            <Empty title="Nothing is waiting" icon={IconChecks}>
              Proposals for the datasets that you may change appear here.
            </Empty>
          ) : (
            <Stack maw={900}>
              {proposals.map((proposal) => {
                const Card = proposal.kind === "metric" ? MetricApproval : Approval;
                return <Card key={`${proposal.dataset} ${proposal.number}`} proposal={proposal} />;
              })}
            </Stack>
          )
        }
      </Loaded>
    </>
  );
}

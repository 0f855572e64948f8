import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import type { Dataset } from "../../api/types";
import { RetireChoice } from "../../models/metrics/RetireChoice";
import type { Structure } from "../../structure/draft";
import { type Proposal, ProposalWords } from "../../structure/ProposalWords";
import { WaitChoice } from "../../structure/WaitChoice";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";
import { Loaded } from "../../ui/states";

interface SaveDialogProps {
  dataset: Dataset;
  structure: Structure;
  /** The structure version that it was edited from. */
  baseVersion: Dataset["structure_version"];
  onApproved: (proposal: Proposal) => void;
  onClose: () => void;
}

/** Rehearses a proposal, shows it in words, and then makes it. */
export function SaveDialog(props: SaveDialogProps): ReactNode {
  const { dataset, structure, baseVersion, onApproved, onClose } = props;
  const mayApprove = dataset.permissions.includes("approve");
  const [wait, setWait] = useState(!mayApprove);
  const [retire, setRetire] = useState<string[]>([]);
  const propose = (dry_run: boolean): Promise<Proposal> =>
    answer(
      api.PUT("/datasets/{name}/structure", {
        params: { path: { name: dataset.name } },
        body: {
          structure,
          wait,
          dry_run,
          retire,
          keep_guesses: true,
          if_structure_version: baseVersion,
        },
      }),
    );
  const rehearsal = useQuery({
    queryKey: ["structure-rehearsal", dataset.id, retire],
    queryFn: () => propose(true),
    staleTime: "static",
    gcTime: 0,
  });
  const save = async (): Promise<void> => {
    const proposal = await propose(false);
    if (proposal.state === "waiting") return notifyDone("Your proposal is waiting for approval.");
    onApproved(proposal);
    notifyDone(`Saved as structure version ${proposal.structure_version}.`);
  };
  return (
    <FormDialog
      title={`Change the structure of ${dataset.name}`}
      size="lg"
      action={wait ? "Send for approval" : "Apply changes"}
      disabled={!rehearsal.isSuccess}
      onSubmit={save}
      onClose={onClose}
    >
      <Loaded query={rehearsal}>{(proposal) => <ProposalWords proposal={proposal} />}</Loaded>
      <RetireChoice error={rehearsal.error} retired={retire} onChange={setRetire} />
      <WaitChoice mayApprove={mayApprove} wait={wait} onChange={setWait} />
    </FormDialog>
  );
}

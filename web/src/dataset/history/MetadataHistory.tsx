// The changes to what is said about a dataset and to its structure, which never touch its data.
import { Badge, Group, Input, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../../api/client";
import type { Dataset, Schemas } from "../../api/types";
import { Aside, RowButton, When } from "../../lists/cells";
import { ListTable } from "../../lists/ListTable";
import { Section } from "../../lists/Section";
import { useDialog } from "../../lists/useDialog";
import { Sentences } from "../../structure/ProposalWords";
import { StructureView } from "../../structure/StructureView";
import { Tags } from "../../ui/badges";
import { Dialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { sentenceCase } from "../../ui/format";
import { notifyDone } from "../../ui/notify";
import { Loaded } from "../../ui/states";
import { isTable } from "../kinds";

type History = Schemas["MetadataHistoryAnswer"];
type Revision = History["revisions"][number];

interface Entry {
  title: string;
  summary: string;
  author: string;
  changed_at: string;
  isCurrent: boolean;
  /** What restores it. */
  which: { revision?: number; structure_version?: number };
  preview: ReactNode;
}

function PastDetails({
  revision: { alias, description, tags },
}: {
  revision: Revision;
}): ReactNode {
  const parts = {
    Alias: alias,
    Description: description,
    Tags: tags.length > 0 && <Tags tags={tags} />,
  };
  return Object.entries(parts).map(([label, value]) => (
    <div key={label}>
      <Aside>{label}</Aside>
      <Text component="div" size="sm" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        {value || "None"}
      </Text>
    </div>
  ));
}

function PastStructure({ name, past }: { name: string; past: History["structures"][number] }) {
  const params = { path: { name }, query: { structure_version: past.structure_version } };
  const query = useQuery({
    queryKey: ["past-structure", params],
    queryFn: () => answer(api.GET("/datasets/{name}/metadata", { params })),
  });
  return (
    <>
      {past.structure_version > 1 && <Sentences>{past.changes}</Sentences>}
      <Loaded query={query}>
        {({ structure }) => structure && <StructureView structure={structure} />}
      </Loaded>
    </>
  );
}

function describeRevision(revision: Revision, before?: Revision): string {
  if (!before) return "No alias, description or tags.";
  const changed = (["alias", "description", "tags"] as const).filter(
    (field) => JSON.stringify(revision[field]) !== JSON.stringify(before[field]),
  );
  return `${sentenceCase(new Intl.ListFormat("en").format(changed))} changed.`;
}

function describeStructure({ structure_version, changes }: History["structures"][number]): string {
  if (structure_version === 1) return "The first structure.";
  const [first = "No change that you can see.", ...others] = changes;
  return others.length > 0 ? `${first} And ${others.length} more.` : first;
}

function entriesOf({ name, kind }: Dataset, { revisions, structures }: History): Entry[] {
  const details = revisions.map((revision, age) => ({
    ...revision,
    title: `Details, revision ${revision.revision}`,
    summary: describeRevision(revision, revisions[age + 1]),
    isCurrent: age === 0,
    which: { revision: revision.revision },
    preview: <PastDetails revision={revision} />,
  }));
  const shapes = (isTable({ kind }) ? structures : []).map((past, age) => ({
    ...past,
    title: `Structure version ${past.structure_version}`,
    summary: describeStructure(past),
    isCurrent: age === 0,
    which: { structure_version: past.structure_version },
    preview: <PastStructure name={name} past={past} />,
  }));
  return [...details, ...shapes].sort(
    (a, b) => Date.parse(b.changed_at) - Date.parse(a.changed_at),
  );
}

function EntryDialog(props: { dataset: Dataset; entry: Entry; onClose: () => void }): ReactNode {
  const { dataset, entry, onClose } = props;
  const isStructure = entry.which.structure_version !== undefined;
  const frame = { title: entry.title, size: isStructure ? 900 : "md", onClose };
  const held = dataset.permissions;
  if (entry.isCurrent || !held.includes("describe") || (isStructure && !held.includes("propose"))) {
    return (
      <Dialog {...frame}>
        <Stack>{entry.preview}</Stack>
      </Dialog>
    );
  }
  const restore = async (): Promise<void> => {
    const { proposal } = await answer(
      api.POST("/datasets/{name}/metadata/restore", {
        params: { path: { name: dataset.name } },
        body: entry.which,
      }),
    );
    if (!proposal) return notifyDone("The details were restored.");
    notifyDone(
      proposal.state === "waiting"
        ? "The proposal is waiting for approval, on the Schema tab."
        : "That is the structure already.",
    );
  };
  return (
    <FormDialog
      {...frame}
      action={isStructure ? "Propose to restore" : "Restore"}
      onSubmit={restore}
    >
      {entry.preview}
      <Input.Description>
        {isStructure
          ? "Restoring a structure makes a proposal, which waits for approval."
          : "Restoring makes a new revision, and leaves the data as it is."}
      </Input.Description>
    </FormDialog>
  );
}

export function MetadataHistory({ dataset }: { dataset: Dataset }): ReactNode {
  const params = { path: { name: dataset.name } };
  const { dialog, show, close } = useDialog();
  const query = useQuery({
    queryKey: ["metadata-history", dataset.name],
    queryFn: () => answer(api.GET("/datasets/{name}/metadata/history", { params })),
  });
  return (
    <Section title="Metadata changes" description="Preview one to see it whole, or to restore it.">
      <Loaded query={query}>
        {(history) => (
          <ListTable
            label="Metadata changes"
            items={entriesOf(dataset, history)}
            keyOf={({ title }) => title}
            columns={{
              What: ({ title, isCurrent }) => (
                <Group gap={6}>
                  {title}
                  {isCurrent && <Badge>Current</Badge>}
                </Group>
              ),
              Change: ({ summary }) => summary,
              When: ({ changed_at, author }) => <When at={changed_at} by={author} />,
            }}
            actions={(entry) => (
              <RowButton
                aria-label={`Preview ${entry.title}`}
                onClick={() =>
                  show(<EntryDialog dataset={dataset} entry={entry} onClose={close} />)
                }
              >
                Preview
              </RowButton>
            )}
          />
        )}
      </Loaded>
      {dialog}
    </Section>
  );
}

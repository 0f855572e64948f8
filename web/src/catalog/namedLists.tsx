// The lists of linked datasets and of data objects.
import { Button, Group } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type Heading, useCataloged } from "../api/catalog";
import { useMe } from "../api/me";
import { usePlaces } from "../browse/PlacePicker";
import { When } from "../lists/cells";
import { ExportFindings } from "../lists/ExportFindings";
import { ListTable } from "../lists/ListTable";
import { Section } from "../lists/Section";
import { useDialog } from "../lists/useDialog";
import { Tags } from "../ui/badges";
import { Empty, Loaded } from "../ui/states";
import { Entry } from "./cells";
import { LinkedDialog } from "./linked/LinkedDialog";
import { DataObjectDialog } from "./objects/DataObjectDialog";

const COLUMNS: Record<string, (heading: Heading) => ReactNode> = {
  Name: (heading) => (
    <Entry to={heading} kind={heading.kind}>
      {heading.alias}
    </Entry>
  ),
  Description: ({ description }) => description,
  Tags: ({ tags }) => <Tags tags={tags} />,
  Collection: ({ collection }) => collection,
  Created: ({ created_at, owner }) => <When at={created_at} by={owner} />,
};

interface NamedListProps {
  kind: Heading["kind"];
  listing: "linked.list" | "data_objects.list";
  title: string;
  description: string;
  /** For those who may make one. */
  adding: false | { label: string; Dialog: (props: { onClose: () => void }) => ReactNode };
}

function NamedList({ kind, listing, title, description, adding }: NamedListProps): ReactNode {
  const { dialog, show, close } = useDialog();
  const query = useCataloged();
  const items = query.data?.filter((heading) => heading.kind === kind) ?? [];
  return (
    <Section
      title={title}
      description={description}
      action={
        <Group gap="xs">
          <ExportFindings listing={listing} found={items} />
          {adding && (
            <Button
              leftSection={<IconPlus size={16} />}
              onClick={() => show(<adding.Dialog onClose={close} />)}
            >
              {adding.label}
            </Button>
          )}
        </Group>
      }
    >
      <Loaded query={query}>
        {() =>
          items.length === 0 ? (
            <Empty title={`No ${title.toLowerCase()} yet`} />
          ) : (
            <ListTable label={title} items={items} keyOf={({ id }) => id} columns={COLUMNS} />
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}

export function LinkedList(): ReactNode {
  const mayAdd = useMe().permissions.includes("administer");
  return (
    <NamedList
      kind="linked"
      listing="linked.list"
      title="Linked datasets"
      description="Resources of one schema, from any folders, read as one table. An admin creates them."
      adding={mayAdd && { label: "Add linked dataset", Dialog: LinkedDialog }}
    />
  );
}

export function DataObjectList(): ReactNode {
  const mayAdd = usePlaces().length > 0;
  return (
    <NamedList
      kind="data_object"
      listing="data_objects.list"
      title="Data objects"
      description="Resources and datasets, joined under a name."
      adding={mayAdd && { label: "Add data object", Dialog: DataObjectDialog }}
    />
  );
}

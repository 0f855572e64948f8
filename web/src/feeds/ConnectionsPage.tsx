import { Button, Group } from "@mantine/core";
import { IconPlugConnected, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { useMe } from "../api/me";
import { Aside, DatasetLink, RowButton, Titled, When } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { PageHeader } from "../ui/PageHeader";
import { Locked } from "../ui/Permitted";
import { Empty, Loaded } from "../ui/states";
import { ConnectionDialog } from "./ConnectionDialog";
import { useFeeds } from "./feed";
import {
  type Connection,
  NO_SOURCE,
  PROTOCOLS,
  useConnectionPlaces,
  useConnections,
} from "./source";
import { probe, Probed } from "./SourceTest";

function TestDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const query = useQuery({
    queryKey: ["connection-test", name],
    gcTime: 0,
    retry: false,
    queryFn: () => probe({ ...NO_SOURCE, connection: name }),
  });
  return (
    <Dialog title={`Test of ${name}`} size="lg" onClose={onClose}>
      <Loaded query={query}>{(probed) => <Probed probed={probed} />}</Loaded>
    </Dialog>
  );
}

function RemoveDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  return (
    <ConfirmDialog
      title={`Remove ${name}?`}
      action="Remove"
      danger
      onSubmit={() => api.DELETE("/connections/{name}", { params: { path: { name } } })}
      onClose={onClose}
    >
      Its address and secrets are forgotten. It cannot be undone.
    </ConfirmDialog>
  );
}

export function ConnectionsPage(): ReactNode {
  const me = useMe();
  const query = useConnections();
  const { data: feeds = [] } = useFeeds();
  const mayAdd = useConnectionPlaces().length > 0;
  const { dialog, show, close } = useDialog();
  const fedBy = ({ name }: Connection): ReactNode => (
    <Group gap="xs" style={{ rowGap: 0 }}>
      {feeds
        .filter(({ connection }) => connection === name)
        .map(({ dataset }) => (
          <DatasetLink key={dataset} name={dataset} />
        ))}
    </Group>
  );
  function actions(stored: Connection): ReactNode {
    const { name, author } = stored;
    const isTheirs = author === me.name || me.permissions.includes("administer");
    const reason = !isTheirs && `Only ${author} or an admin can change it.`;
    return (
      <>
        <RowButton onClick={() => show(<TestDialog name={name} onClose={close} />)}>Test</RowButton>
        <Locked reason={reason}>
          <RowButton onClick={() => show(<ConnectionDialog stored={stored} onClose={close} />)}>
            Change
          </RowButton>
        </Locked>
        <Locked reason={reason}>
          <RowButton onClick={() => show(<RemoveDialog name={name} onClose={close} />)}>
            Remove
          </RowButton>
        </Locked>
      </>
    );
  }
  return (
    <>
      <PageHeader
        title="Connections"
        description="Each keeps a source's address and secrets under a name."
      >
        <Locked reason={!mayAdd && "You need the connect permission. Ask an owner or an admin."}>
          <Button
            leftSection={<IconPlus size={16} aria-hidden />}
            onClick={() => show(<ConnectionDialog onClose={close} />)}
          >
            New connection
          </Button>
        </Locked>
      </PageHeader>
      <Loaded query={query}>
        {(connections) =>
          connections.length === 0 ? (
            <Empty title="No connections that you may use" icon={IconPlugConnected}>
              One leads to a database, Kafka, an API or a store of files, and can feed many
              datasets.
            </Empty>
          ) : (
            <ListTable
              label="Connections"
              items={connections}
              keyOf={({ name }) => name}
              columns={{
                Name: ({ name, description }) => <Titled title={name}>{description}</Titled>,
                Kind: ({ protocol }) => PROTOCOLS[protocol].label,
                Address: ({ address, has_secrets }) => (
                  <>
                    {address}
                    <Aside>{has_secrets && "With secrets"}</Aside>
                  </>
                ),
                Place: ({ collection }) => collection ?? "Workspace",
                Feeds: fedBy,
                Added: ({ created_at, author }) => <When at={created_at} by={author} />,
              }}
              actions={actions}
            />
          )
        }
      </Loaded>
      {dialog}
    </>
  );
}

import { Badge, Button, Code, Switch } from "@mantine/core";
import { IconKey, IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { api } from "../api/client";
import { useMe } from "../api/me";
import { Aside, RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { usePages } from "../lists/usePages";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { sentenceCase } from "../ui/format";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { type Key, KeyDialog } from "./KeyDialog";
import { SecretDialog } from "./SecretDialog";

function expiry({ expires_at }: Key): ReactNode {
  if (!expires_at) return "Never";
  if (Date.parse(expires_at) > Date.now()) return <Time at={expires_at} />;
  return <Badge color="gray">Expired</Badge>;
}

export function KeysPage(): ReactNode {
  const isAdmin = useMe().permissions.includes("administer");
  const [all, setAll] = useState(false);
  const [made, setMade] = useState<Key>();
  const { dialog, show, close } = useDialog();
  const { query, more } = usePages(["keys", all], (paging) =>
    api.GET("/keys", { params: { query: { all, ...paging } } }),
  );
  const keys = query.data?.flatMap((page) => page.keys) ?? [];
  const revoke = ({ id, name }: Key): void =>
    show(
      <ConfirmDialog
        title={`Revoke ${name}?`}
        action="Revoke"
        danger
        onClose={close}
        onSubmit={() => api.DELETE("/keys/{id}", { params: { path: { id } } })}
      >
        Whatever uses this key is refused from now on. It cannot be undone.
      </ConfirmDialog>,
    );
  return (
    <>
      <PageHeader title="API keys" description="With a key, a script or a tool acts as its user.">
        {isAdmin && (
          <Switch label="Everyone's keys" mr="xs" checked={all} onChange={() => setAll(!all)} />
        )}
        <Button
          leftSection={<IconPlus size={16} aria-hidden />}
          onClick={() => show(<KeyDialog onMade={setMade} onClose={close} />)}
        >
          New key
        </Button>
      </PageHeader>
      <Loaded query={query}>
        {() =>
          keys.length === 0 ? (
            <Empty title="No keys" icon={IconKey}>
              Make one to query or load data from Python, curl or the command line.
            </Empty>
          ) : (
            <ListTable
              label="API keys"
              items={keys}
              more={more}
              keyOf={({ id }) => id}
              columns={{
                Key: ({ name }) => <Titled title={name} />,
                Kind: ({ kind, datasets }) => (
                  <>
                    {sentenceCase(kind)}
                    <Aside>{datasets.join(", ")}</Aside>
                  </>
                ),
                ...(all && { User: ({ user }: Key) => user }),
                Made: ({ created_at }) => <Time at={created_at} />,
                "Last used": ({ last_used_at: at }) => (at ? <Time at={at} /> : "Never"),
                Expires: expiry,
              }}
              actions={(key) => <RowButton onClick={() => revoke(key)}>Revoke</RowButton>}
            />
          )
        }
      </Loaded>
      {dialog}
      {made?.secret && (
        <SecretDialog
          title={`The key for ${made.name}`}
          label="API key"
          secret={made.secret}
          onClose={() => setMade(undefined)}
        >
          Send it in the header <Code>Authorization: Bearer KEY</Code>, and keep it as you would a
          password.
        </SecretDialog>
      )}
    </>
  );
}

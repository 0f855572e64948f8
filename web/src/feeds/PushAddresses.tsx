import { Button, Code, Group } from "@mantine/core";
import { IconKey } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { type Key, KeyDialog } from "../admin/KeyDialog";
import { SecretDialog } from "../admin/SecretDialog";
import { API_ROOT } from "../api/client";
import { ListTable } from "../lists/ListTable";
import { Section } from "../lists/Section";
import { useDialog } from "../lists/useDialog";
import { CopyButton } from "../ui/CopyButton";

const ROUTES = [
  { takes: "A Segment library or an OpenTelemetry exporter", path: "" },
  { takes: "Track and identify events, singly or in batches", path: "/v1/batch" },
  { takes: "Logs as OTLP/HTTP JSON", path: "/v1/logs" },
  { takes: "Logs as JSON Lines", path: "/v1/lines" },
];

/** Where to send a dataset events and logs, and a key to send them with. */
export function PushAddresses({ name }: { name: string }): ReactNode {
  const [made, setMade] = useState<Key>();
  const { dialog, show, close } = useDialog();
  const base = `${location.origin}${API_ROOT}/datasets/${name}`;
  return (
    <Section
      title="Events and logs"
      description="Post them with a push key. The first to arrive give an empty dataset its columns."
      action={
        <Button
          size="xs"
          variant="default"
          leftSection={<IconKey size={15} aria-hidden />}
          onClick={() => show(<KeyDialog pushesTo={name} onMade={setMade} onClose={close} />)}
        >
          New push key
        </Button>
      }
    >
      <ListTable
        label="Addresses"
        items={ROUTES}
        keyOf={({ path }) => path}
        columns={{
          For: ({ takes }) => takes,
          Address: ({ path }) => (
            <Group gap={4} wrap="nowrap">
              <Code>{base + path}</Code>
              <CopyButton value={base + path} label="Copy address" />
            </Group>
          ),
        }}
      />
      {dialog}
      {made?.secret && (
        <SecretDialog
          title={`The key for ${made.name}`}
          label="Push key"
          secret={made.secret}
          onClose={() => setMade(undefined)}
        >
          Send it in the header <Code>Authorization: Bearer KEY</Code>, or as the user of basic
          authentication.
        </SecretDialog>
      )}
    </Section>
  );
}

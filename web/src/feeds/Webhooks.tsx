import { Button, Checkbox, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { SecretDialog } from "../admin/SecretDialog";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Aside, RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { Section } from "../lists/Section";
import { useDialog } from "../lists/useDialog";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/states";
import { Time } from "../ui/Time";

type Webhook = Schemas["WebhooksListAnswer"]["webhooks"][number];
type News = Webhook["events"][number];

const POLL_MS = 5_000;

const NEWS: Record<News, string> = {
  version: "New versions",
  failure: "Failed syncs and loads",
  out_of_date: "Going out of date",
};

interface WebhookDialogProps {
  name: string;
  onMade: (webhook: Webhook) => void;
  onClose: () => void;
}

function WebhookDialog({ name, onMade, onClose }: WebhookDialogProps): ReactNode {
  const [url, setUrl] = useState("");
  const [events, setEvents] = useState(Object.keys(NEWS) as News[]);
  const request = { params: { path: { name } }, body: { url: url.trim(), events } };
  return (
    <FormDialog
      title={`Add a webhook to ${name}`}
      action="Add webhook"
      disabled={!url.trim() || events.length === 0}
      onSubmit={async () => onMade(await answer(api.POST("/datasets/{name}/webhooks", request)))}
      onClose={onClose}
    >
      <TextInput
        label="URL"
        placeholder="https://HOST/PATH"
        data-autofocus
        value={url}
        onChange={({ target }) => setUrl(target.value)}
      />
      <Checkbox.Group label="What it tells of" value={events} onChange={setEvents}>
        <Stack gap="xs" mt={6}>
          {Object.entries(NEWS).map(([value, label]) => (
            <Checkbox key={value} value={value} label={label} />
          ))}
        </Stack>
      </Checkbox.Group>
    </FormDialog>
  );
}

function delivery({ delivered_at, failure, retry_at }: Webhook): ReactNode {
  return (
    <>
      {delivered_at ? <Time at={delivered_at} /> : "None yet"}
      {failure && (
        <Text size="xs" c="var(--mantine-color-error)">
          {failure}
        </Text>
      )}
      {retry_at && (
        <Aside>
          Next try: <Time at={retry_at} />
        </Aside>
      )}
    </>
  );
}

export function Webhooks({ name }: { name: string }): ReactNode {
  const [made, setMade] = useState<Webhook>();
  const { dialog, show, close } = useDialog();
  const query = useQuery({
    queryKey: ["webhooks", name],
    queryFn: () => answer(api.GET("/datasets/{name}/webhooks", { params: { path: { name } } })),
    refetchInterval: ({ state }) => (state.data?.webhooks.length ? POLL_MS : false),
  });
  const remove = ({ id, url }: Webhook): void =>
    show(
      <ConfirmDialog
        title="Remove this webhook?"
        action="Remove"
        danger
        onClose={close}
        onSubmit={() =>
          api.DELETE("/datasets/{name}/webhooks/{id}", { params: { path: { name, id } } })
        }
      >
        Nothing more is posted to {url}.
      </ConfirmDialog>,
    );
  return (
    <Section
      title="Webhooks"
      description="Each tells another server of versions and troubles, with no cell values."
      action={
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={15} aria-hidden />}
          onClick={() => show(<WebhookDialog name={name} onMade={setMade} onClose={close} />)}
        >
          New webhook
        </Button>
      }
    >
      <Loaded query={query}>
        {({ webhooks }) =>
          webhooks.length > 0 && (
            <ListTable
              label="Webhooks"
              items={webhooks}
              keyOf={({ id }) => id}
              columns={{
                URL: ({ url }) => <Titled title={url} />,
                "Tells of": ({ events }) => events.map((news) => NEWS[news]).join(", "),
                "Last delivery": delivery,
              }}
              actions={(webhook) => <RowButton onClick={() => remove(webhook)}>Remove</RowButton>}
            />
          )
        }
      </Loaded>
      {dialog}
      {made?.secret && (
        <SecretDialog
          title="The webhook's secret"
          label="Signing secret"
          secret={made.secret}
          onClose={() => setMade(undefined)}
        >
          Each post is signed with it, as Standard Webhooks describes. Give it to the server at{" "}
          {made.url}.
        </SecretDialog>
      )}
    </Section>
  );
}

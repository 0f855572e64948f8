import { Button, Group, Paper, Stack, Text, Textarea } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { useWrite } from "../api/useWrite";
import { notifyDone } from "../ui/notify";
import { PageHeader } from "../ui/PageHeader";
import { ErrorState, Loaded } from "../ui/states";

function AllowList({ stored }: { stored: string[] }): ReactNode {
  const [text, setText] = useState(stored.join("\n"));
  const allowed = text.split(/[\s,]+/).filter(Boolean);
  const save = useWrite(
    () => api.PUT("/outbound", { body: { allowed } }),
    () => notifyDone("The list is saved."),
  );
  return (
    <Paper withBorder p="lg" maw={640}>
      <Stack gap="sm">
        <Text size="sm">
          {stored.length > 0
            ? "Everyone, admins too, reaches only what is on the list."
            : "The list is empty, so everyone reaches public addresses. A private, loopback or link-local one must be entered by an admin."}
        </Text>
        <Textarea
          label="Allowed addresses"
          description="One on each line, with no scheme or port. Once there are any, nothing else is reached."
          placeholder={"10.1.0.0/16\ndb.example.org\n*.example.org"}
          autosize
          minRows={6}
          maxRows={20}
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <ErrorState error={save.error} />
        <Group justify="flex-end">
          <Button
            disabled={allowed.join() === stored.join()}
            loading={save.isPending}
            onClick={() => save.mutate()}
          >
            Save
          </Button>
        </Group>
      </Stack>
    </Paper>
  );
}

export function OutboundPage(): ReactNode {
  const query = useQuery({ queryKey: ["outbound"], queryFn: () => answer(api.GET("/outbound")) });
  return (
    <>
      <PageHeader
        title="Outbound addresses"
        description="Where connections, feeds and webhooks may lead."
      />
      <Loaded query={query}>
        {({ allowed = [] }) => <AllowList key={allowed.join()} stored={allowed} />}
      </Loaded>
    </>
  );
}

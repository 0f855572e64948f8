import { Badge, Button, Code, Group, Stack, Text, TextInput } from "@mantine/core";
import { IconListSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Form, useSearchParams } from "react-router";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { RowButton } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { usePages } from "../lists/usePages";
import { Dialog } from "../ui/Dialog";
import { formatTime, sentenceCase } from "../ui/format";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded } from "../ui/states";

type Entry = Schemas["AuditListAnswer"]["entries"][number];

const FILTERS = [
  { name: "actor", label: "Who", placeholder: "A user's name" },
  { name: "operation", label: "Operation", placeholder: "datasets.load" },
  { name: "subject", label: "Subject", placeholder: "A dataset or a user" },
];

function outcomeBadge({ outcome }: Entry): ReactNode {
  const colour = { done: "teal", queued: "gray" }[outcome];
  return (
    <Badge color={colour ?? "red"} miw="max-content">
      {colour ? sentenceCase(outcome) : `Refused: ${outcome}`}
    </Badge>
  );
}

function EntryDialog({ entry, onClose }: { entry: Entry; onClose: () => void }): ReactNode {
  const { actor, address, means, created_at, details } = entry;
  return (
    <Dialog title={entry.operation} size="lg" onClose={onClose}>
      <Stack gap="xs" style={{ overflowWrap: "anywhere" }}>
        <Text size="sm">
          By {actor || "nobody known"}
          {address && ` from ${address}`}
          {means !== "none" && ` (${means})`}, at {created_at}.
        </Text>
        <Code block style={{ whiteSpace: "pre-wrap" }}>
          {JSON.stringify(details, null, 2)}
        </Code>
      </Stack>
    </Dialog>
  );
}

export function AuditPage(): ReactNode {
  const [search] = useSearchParams();
  const { dialog, show, close } = useDialog();
  const filters = Object.fromEntries(
    FILTERS.map(({ name }) => [name, search.get(name)?.trim() || undefined]),
  );
  const { query, more } = usePages(["audit", filters], (paging) =>
    api.GET("/audit", { params: { query: { ...filters, ...paging } } }),
  );
  const entries = query.data?.flatMap((page) => page.entries) ?? [];
  return (
    <>
      <PageHeader
        title="Audit log"
        description="Who wrote, granted, signed in or downloaded, newest first."
      />
      <Form role="search">
        <Group gap="xs" align="flex-end" mb="sm">
          {FILTERS.map((filter) => (
            <TextInput
              key={`${filter.name} ${filters[filter.name]}`}
              size="xs"
              w={160}
              defaultValue={filters[filter.name]}
              {...filter}
            />
          ))}
          <Button type="submit" size="xs" variant="default">
            Filter
          </Button>
        </Group>
      </Form>
      <Loaded query={query}>
        {() =>
          entries.length === 0 ? (
            <Empty title="No entry matches" icon={IconListSearch}>
              A filter must match the whole name.
            </Empty>
          ) : (
            <ListTable
              label="Audit log"
              items={entries}
              more={more}
              keyOf={({ id }) => id}
              columns={{
                When: ({ created_at }) => formatTime(created_at),
                Who: ({ actor }) => actor,
                Operation: ({ operation }) => operation,
                Subject: ({ subject }) => subject,
                Outcome: outcomeBadge,
              }}
              actions={(entry) => (
                <RowButton onClick={() => show(<EntryDialog entry={entry} onClose={close} />)}>
                  Details
                </RowButton>
              )}
            />
          )
        }
      </Loaded>
      {dialog}
    </>
  );
}

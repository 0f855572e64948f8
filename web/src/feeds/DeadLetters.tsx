import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { WriteButton } from "../admin/WriteButton";
import { answer, api } from "../api/client";
import { waitForJob } from "../api/jobs";
import type { Schemas } from "../api/types";
import { Aside, RowButton, Titled } from "../lists/cells";
import { ListTable } from "../lists/ListTable";
import { Section } from "../lists/Section";
import { useDialog } from "../lists/useDialog";
import { usePages } from "../lists/usePages";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { CopyButton } from "../ui/CopyButton";
import { counted, formatCount } from "../ui/format";
import { notifyDone } from "../ui/notify";
import { Loaded, Prose } from "../ui/states";
import { Time } from "../ui/Time";

type Letter = Schemas["DeadLettersListAnswer"]["dead_letters"][number];

/** With no numbers, all. */
async function replay(name: string, numbers?: number[]): Promise<void> {
  const request = { params: { path: { name } }, body: { numbers } };
  const queued = await answer(api.POST("/datasets/{name}/dead-letters/replays", request));
  const done = (await waitForJob(queued)).answer as Schemas["DeadLettersReplayAnswer"];
  const left =
    done.still_dead > 0 ? ` Still breaking a rule: ${formatCount(done.still_dead)}.` : "";
  notifyDone(`Loaded ${counted(done.replayed, "record")}.${left}`);
}

function LetterRecord({ record, base64, removes, cut }: Letter): ReactNode {
  const remarks = [
    removes && "It removes the row with this key.",
    base64 && "It is no text, and is shown in base64.",
    cut && "This is only its start.",
  ];
  return (
    <>
      <Group gap={4} wrap="nowrap" align="flex-start">
        <Text size="xs" ff="monospace" lineClamp={4} flex={1} style={{ overflowWrap: "anywhere" }}>
          {record}
        </Text>
        <CopyButton value={record} label="Copy record" />
      </Group>
      <Aside>{remarks.filter(Boolean).join(" ")}</Aside>
    </>
  );
}

export function DeadLetters({ name }: { name: string }): ReactNode {
  const { dialog, show, close } = useDialog();
  const { query, more } = usePages(["dead-letters", name], (paging) =>
    api.GET("/datasets/{name}/dead-letters", { params: { path: { name }, query: paging } }),
  );
  const total = query.data?.[0]?.total ?? 0;
  const discard = (what: string, numbers?: number[]): void =>
    show(
      <ConfirmDialog
        title={`Discard ${what}?`}
        action="Discard"
        danger
        onClose={close}
        onSubmit={() =>
          api.DELETE("/datasets/{name}/dead-letters", {
            params: { path: { name }, query: { numbers } },
          })
        }
      >
        What is discarded is never loaded. It cannot be undone.
      </ConfirmDialog>,
    );
  const forAll = total > 0 && (
    <Group gap="xs">
      <WriteButton size="xs" write={() => replay(name)}>
        Replay all
      </WriteButton>
      <RowButton size="xs" onClick={() => discard("every dead letter")}>
        Discard all
      </RowButton>
    </Group>
  );
  return (
    <Section
      title="Dead letters"
      description={
        total > 0
          ? `${counted(total, "record")} broke a rule. Change the structure to fit, and replay.`
          : "A message, change, event or log record that breaks a rule is kept here. There are none."
      }
      action={forAll}
    >
      <Loaded query={query}>
        {(pages) =>
          total > 0 && (
            <ListTable
              label="Dead letters"
              items={pages.flatMap((page) => page.dead_letters)}
              more={more}
              keyOf={({ number }) => number}
              columns={{
                "Set aside": ({ created_at, position }) => (
                  <Titled title={<Time at={created_at} />}>{position}</Titled>
                ),
                Reason: ({ reason }) => <Prose>{reason}</Prose>,
                Record: (letter) => <LetterRecord {...letter} />,
              }}
              actions={({ number }) => (
                <>
                  <WriteButton write={() => replay(name, [number])}>Replay</WriteButton>
                  <RowButton onClick={() => discard("this dead letter", [number])}>
                    Discard
                  </RowButton>
                </>
              )}
            />
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}

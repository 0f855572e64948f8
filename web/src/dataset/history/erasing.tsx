// Erasing rows from every version, and the mark that it leaves in history.
import { Alert, Button, Checkbox, Group, Stack, Text, Textarea } from "@mantine/core";
import { IconEraser } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { useWrite } from "../../api/useWrite";
import { Sentences } from "../../structure/ProposalWords";
import { Dialog } from "../../ui/Dialog";
import { counted, formatCount } from "../../ui/format";
import { ErrorState } from "../../ui/states";
import { Time } from "../../ui/Time";

type Erased = Schemas["DatasetsEraseAnswer"];
type Erasure = NonNullable<Schemas["VersionsListAnswer"]["erasures"]>[number];

function Summary({ erased }: { erased: Erased }): ReactNode {
  const { dry_run, rows, versions, latest, dead_letters, copies, notes } = erased;
  const sentences = copies.map((copy) => `${copy} was made from it, and needs its own erasure.`);
  return (
    <Stack gap="xs" role="status">
      <Text size="sm" fw={500}>
        {dry_run ? "This would erase" : "Erased"} {counted(rows, "row")} from{" "}
        {counted(versions, "version")}
        {Number(dead_letters) > 0 && `, and ${counted(dead_letters, "dead letter")}`}. The latest
        version {dry_run ? "has" : "had"} {formatCount(latest)} of them.
      </Text>
      <Sentences>{[...sentences, ...notes]}</Sentences>
    </Stack>
  );
}

/** Erases only by a condition whose rows have been counted. */
export function EraseDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const [where, setWhere] = useState("");
  const [isSure, setSure] = useState(false);
  const send = (flags: { dry_run: true } | { yes: true }): Promise<Erased> =>
    answer(
      api.POST("/datasets/{name}/erasures", {
        params: { path: { name } },
        body: { where, ...flags },
      }),
    );
  const count = useMutation({ mutationFn: () => send({ dry_run: true }) });
  const erase = useWrite(() => send({ yes: true }));
  const outcome = erase.data ?? count.data;
  const change = (condition: string): void => {
    setWhere(condition);
    setSure(false);
    count.reset();
  };
  return (
    <Dialog title={`Erase rows from ${name}`} size="lg" onClose={onClose}>
      <Stack>
        {!erase.data && (
          <Textarea
            label="Rows to erase"
            description="An SQL condition. The rows go from every version, and so do this dataset's exports and failed loads. The condition is not recorded."
            placeholder="email = 'ada@example.org'"
            autoComplete="off"
            spellCheck={false}
            data-autofocus
            disabled={erase.isPending}
            value={where}
            onChange={(event) => change(event.currentTarget.value)}
          />
        )}
        {outcome && <Summary erased={outcome} />}
        {outcome?.dry_run && (
          <Checkbox
            label="I understand that this cannot be undone"
            checked={isSure}
            onChange={(event) => setSure(event.currentTarget.checked)}
          />
        )}
        <ErrorState error={count.error ?? erase.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            {erase.data ? "Done" : "Cancel"}
          </Button>
          {!outcome && (
            <Button disabled={!where} loading={count.isPending} onClick={() => count.mutate()}>
              Count the rows
            </Button>
          )}
          {outcome?.dry_run && (
            <Button
              color="red"
              disabled={!isSure}
              loading={erase.isPending}
              onClick={() => erase.mutate()}
            >
              Erase for good
            </Button>
          )}
        </Group>
      </Stack>
    </Dialog>
  );
}

export function Erasures({ erasures }: { erasures: Erasure[] }): ReactNode {
  if (erasures.length === 0) return null;
  return (
    <Alert color="gray" icon={<IconEraser aria-hidden />} title="Some versions have changed">
      {erasures.map(({ erased_at, author, rows, version }) => (
        <div key={erased_at}>
          {author} erased {Number(rows) > 0 ? counted(rows, "row") : "data"} from the versions up to{" "}
          {version}, <Time at={erased_at} />.
        </div>
      ))}
    </Alert>
  );
}

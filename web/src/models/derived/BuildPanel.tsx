import { Button, Group, Stack } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { refreshAll } from "../../api/cache";
import { answer, api } from "../../api/client";
import { waitForJob } from "../../api/jobs";
import { useModel } from "../../api/models";
import type { Dataset, Outcome } from "../../api/types";
import { Fact, Facts, Panel } from "../../dataset/overview/Panel";
import { verdict } from "../../rows/OutcomeSummary";
import { formatCount } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone, notifyError } from "../../ui/notify";
import { Loaded } from "../../ui/states";
import { StoredSql } from "../StoredSql";
import { Versions } from "../Versions";
import { RowLimitInput } from "./RowLimitInput";

async function rebuild(name: string, row_limit?: number): Promise<void> {
  const request = { params: { path: { name } }, body: { row_limit } };
  const job = await waitForJob(await answer(api.POST("/derived/{name}/builds", request)));
  notifyDone(verdict(job.answer as Outcome));
}

function RowLimitDialog(props: { name: string; limit: number; onClose: () => void }): ReactNode {
  const [limit, setLimit] = useState<number | undefined>(props.limit);
  return (
    <FormDialog
      title={`Change the row limit of ${props.name}`}
      action="Save and rebuild"
      disabled={!limit}
      // The limit is kept even if the build fails.
      onSubmit={() => rebuild(props.name, limit).finally(() => void refreshAll())}
      onClose={props.onClose}
    >
      <RowLimitInput value={limit} onChange={setLimit} />
    </FormDialog>
  );
}

/** How a derived dataset is made, and the means to make it again. */
export function BuildPanel({ dataset }: { dataset: Dataset }): ReactNode {
  const { name, permissions, built_from = {} } = dataset;
  const model = useModel(name);
  const [isLimitOpen, setLimitOpen] = useState(false);
  const build = useMutation({
    mutationFn: () => rebuild(name),
    onError: notifyError,
    onSettled: refreshAll,
  });
  const actions = permissions.includes("write") && model.isSuccess && (
    <Group gap="xs">
      <Button size="xs" variant="default" onClick={() => setLimitOpen(true)}>
        Change row limit
      </Button>
      <Button
        size="xs"
        variant="default"
        leftSection={<IconRefresh size={15} />}
        loading={build.isPending}
        onClick={() => build.mutate()}
      >
        Rebuild
      </Button>
    </Group>
  );
  return (
    <Panel title="Derivation" action={actions}>
      <Loaded query={model}>
        {({ derivation: { sql = "", row_limit = 0, engine } = {} }) => (
          <Stack gap="sm">
            <StoredSql sql={sql} />
            <Facts>
              {Object.keys(built_from).length > 0 && (
                <Fact label="Built from">
                  <Versions of={built_from} />
                </Fact>
              )}
              {engine === "trino" && <Fact label="Engine">Trino</Fact>}
              <Fact label="Row limit">{formatCount(row_limit)}</Fact>
            </Facts>
            {isLimitOpen && (
              <RowLimitDialog name={name} limit={row_limit} onClose={() => setLimitOpen(false)} />
            )}
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}

import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { answer, api } from "../../api/client";
import { waitForJob } from "../../api/jobs";
import { PlacePicker } from "../../browse/PlacePicker";
import { NameInput, useDatasetName } from "../../create/useDatasetName";
import { WaitChoice } from "../../structure/WaitChoice";
import { datasetAddress } from "../../ui/addresses";
import { FormDialog } from "../../ui/FormDialog";
import { RowLimitInput } from "../derived/RowLimitInput";
import { type KeepingProps, useDestination } from "./keeping";

export function DeriveDialog({ statement, onClose }: KeepingProps): ReactNode {
  const navigate = useNavigate();
  const naming = useDatasetName();
  const [collection, setCollection] = useDestination();
  const [rowLimit, setRowLimit] = useState<number>();
  const [wait, setWait] = useState(false);

  async function derive(): Promise<void> {
    const { name } = naming;
    const { sql, engine } = statement;
    const body = { sql, engine, collection, row_limit: rowLimit, wait };
    await waitForJob(
      await answer(api.PUT("/derived/{name}", { params: { path: { name } }, body })),
    );
    await navigate(datasetAddress({ name, kind: "derived" }));
  }

  return (
    <FormDialog
      title="Derive a dataset"
      action={wait ? "Send for approval" : "Build it"}
      disabled={!naming.isUsable}
      onSubmit={derive}
      onClose={onClose}
    >
      <Text size="sm">
        Its query is fixed, and it is rebuilt when next asked after an input has changed. Those who
        may read it need no role on its inputs, but a data policy on one of them shuts them out.
      </Text>
      <NameInput label="Name" naming={naming} data-autofocus />
      <PlacePicker value={collection ?? null} onChange={setCollection} />
      <RowLimitInput placeholder="1,000,000" value={rowLimit} onChange={setRowLimit} />
      <WaitChoice mayApprove wait={wait} onChange={setWait} />
    </FormDialog>
  );
}

import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import { refreshAll } from "../../api/cache";
import type { Dataset } from "../../api/types";
import { draftOf, PLACEHOLDER, structureOf } from "../../structure/draft";
import { StructureEditor } from "../../structure/StructureEditor";
import { useStructureDraft } from "../../structure/useStructureDraft";
import { LeaveGuard } from "../../ui/LeaveGuard";
import { Locked } from "../../ui/Permitted";
import { SaveDialog } from "./SaveDialog";
import classes from "./SchemaForm.module.css";
import { SuggestLabels } from "./SuggestLabels";

export function SchemaForm({ dataset }: { dataset: Dataset }): ReactNode {
  const [base, setBase] = useState({
    structure: dataset.structure ?? PLACEHOLDER,
    version: dataset.structure_version,
  });
  const editing = useStructureDraft(base.structure);
  const [reviewing, setReviewing] = useState(false);
  const unedited = useMemo(() => JSON.stringify(structureOf(draftOf(base.structure))), [base]);
  const isEdited = !!editing.json?.fault || JSON.stringify(editing.structure) !== unedited;
  const isStale = dataset.structure_version > base.version;

  const startFrom = (from: Pick<Dataset, "structure" | "structure_version">): void => {
    const structure = from.structure ?? PLACEHOLDER;
    setBase({ structure, version: from.structure_version });
    editing.reset(structure);
  };
  if (isStale && !isEdited) startFrom(dataset);
  const discard = (): void => {
    editing.reset(base.structure);
    void refreshAll();
  };

  const fault = isStale
    ? "The structure has changed since you began. Discard your changes to see the new one."
    : editing.fault;
  return (
    <Stack>
      {dataset.structure && <SuggestLabels dataset={dataset} editing={editing} />}
      <StructureEditor
        editing={editing}
        name={dataset.name}
        stored={Number(dataset.rows) > 0 ? base.structure : undefined}
      />
      {isEdited && (
        <Paper withBorder shadow="md" p="xs" pl="md" className={classes.saveBar}>
          <Group gap="xs" wrap="nowrap">
            <Text size="sm" flex={1} c={fault && "var(--mantine-color-error)"} lineClamp={2}>
              {fault ?? "You have unsaved changes."}
            </Text>
            <Button variant="default" onClick={discard}>
              Discard
            </Button>
            <Locked reason={fault}>
              <Button onClick={() => setReviewing(true)}>Review and save</Button>
            </Locked>
          </Group>
          <LeaveGuard>Your changes to the structure have not been saved.</LeaveGuard>
        </Paper>
      )}
      {reviewing && (
        <SaveDialog
          dataset={dataset}
          structure={editing.structure}
          baseVersion={base.version}
          onApproved={startFrom}
          onClose={() => setReviewing(false)}
        />
      )}
    </Stack>
  );
}

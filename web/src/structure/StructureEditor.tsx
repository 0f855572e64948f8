import { Alert, Group, SegmentedControl, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { CodeEditor } from "../sql/CodeEditor";
import { ColumnTable } from "./ColumnTable";
import type { Structure } from "./draft";
import { RuleFields } from "./RuleFields";
import { ArrowNamesSwitch } from "./TypePicker";
import type { StructureDraft } from "./useStructureDraft";

interface ViewSwitchProps {
  asJson: boolean;
  onChange: (asJson: boolean) => void;
  children?: ReactNode;
}

export function ViewSwitch({ asJson, onChange, children }: ViewSwitchProps): ReactNode {
  return (
    <Group>
      <SegmentedControl
        size="xs"
        aria-label="View"
        data={["Table", "JSON"]}
        value={asJson ? "JSON" : "Table"}
        onChange={(view) => onChange(view === "JSON")}
      />
      {!asJson && <ArrowNamesSwitch />}
      <Group gap="xs" ml="auto">
        {children}
      </Group>
    </Group>
  );
}

interface StructureEditorProps {
  /** From useStructureDraft, whose `structure` and `fault` the caller reads. */
  editing: StructureDraft;
  /** The dataset's name, so that a relationship can point at it. */
  name?: string;
  /** The structure of a dataset that has rows. What the change rules forbid is then locked. */
  stored?: Structure;
  /** Further controls for the toolbar. */
  children?: ReactNode;
}

/** A whole structure, as a table with its rules or as JSON. */
export function StructureEditor(props: StructureEditorProps): ReactNode {
  const { editing, name, stored, children } = props;
  const [asJson, setAsJson] = useState(false);
  const { draft, change, structure, json, fault } = editing;
  return (
    <Stack gap="sm">
      <ViewSwitch asJson={asJson} onChange={setAsJson}>
        {children}
      </ViewSwitch>
      {asJson ? (
        <>
          <CodeEditor
            language="json"
            label="Structure as JSON"
            value={json?.text ?? JSON.stringify(structure, null, 2)}
            onChange={editing.typeJson}
            minHeight={240}
          />
          {fault && <Alert color="red">{fault}</Alert>}
        </>
      ) : (
        <Stack gap="lg">
          {json?.fault && (
            <Alert color="orange">
              The JSON cannot be read, so this is the last structure that could. A change here
              replaces the JSON.
            </Alert>
          )}
          <ColumnTable editing={editing} stored={stored} />
          <RuleFields
            draft={draft}
            set={(fields) => change((old) => ({ ...old, ...fields }))}
            stored={stored}
            name={name}
          />
        </Stack>
      )}
    </Stack>
  );
}

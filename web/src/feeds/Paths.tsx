// Where each column's value is in a source's JSON records.
import { Button, Code, Text } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Dataset } from "../api/types";
import { Panel } from "../dataset/overview/Panel";
import { ListTable } from "../lists/ListTable";
import { useDialog } from "../lists/useDialog";
import { FormDialog } from "../ui/FormDialog";
import { setFeed, useFeed } from "./feed";
import { PairsInput } from "./PairsInput";

type ByColumn = Record<string, string>;

interface PathsInputProps {
  value?: ByColumn;
  onChange: (paths: ByColumn) => void;
  /** The columns to offer. */
  names?: string[];
}

export function PathsInput(props: PathsInputProps): ReactNode {
  return <PairsInput noun="path" halves={["Column", "JSONPath"]} {...props} />;
}

function PathsDialog(props: { dataset: Dataset; paths: ByColumn; onClose: () => void }): ReactNode {
  const { name, kind, structure } = props.dataset;
  const [path, setPath] = useState(props.paths);
  return (
    <FormDialog
      title={`The JSONPaths of ${name}`}
      action="Save"
      size="lg"
      onSubmit={() => setFeed(name, { clear: ["path"], path })}
      onClose={props.onClose}
    >
      <Text size="sm">
        Write them as <Code>$.address.city</Code>, <Code>$.tags[0]</Code>, or{" "}
        <Code>$.items[*].id</Code> for a list. A new column must also be added to the structure.
        {kind === "kafka" && " Messages that have been read are read again only after a reset."}
      </Text>
      <PathsInput
        value={path}
        onChange={setPath}
        names={structure?.columns.map((column) => column.name)}
      />
    </FormDialog>
  );
}

/** Nothing unless the dataset is fed from an API or from Kafka. */
export function PathsPanel({ dataset }: { dataset: Dataset }): ReactNode {
  const { way, settings } = useFeed(dataset).data ?? {};
  const { dialog, show, close } = useDialog();
  if (!settings || (way !== "rest" && way !== "kafka")) return null;
  const { path: paths = {} } = settings;
  const edit = dataset.permissions.includes("write") && (
    <Button
      size="xs"
      variant="default"
      leftSection={<IconPencil size={15} aria-hidden />}
      onClick={() => show(<PathsDialog dataset={dataset} paths={paths} onClose={close} />)}
    >
      Edit paths
    </Button>
  );
  return (
    <Panel title="JSONPaths" action={edit}>
      <Text size="sm" c="dimmed">
        A column with no path takes the field of its own name.
      </Text>
      {Object.keys(paths).length > 0 && (
        <ListTable
          label="Paths"
          evenColumns
          items={Object.entries(paths)}
          keyOf={([column]) => column}
          columns={{ Column: ([column]) => column, JSONPath: ([, path]) => <Code>{path}</Code> }}
        />
      )}
      {dialog}
    </Panel>
  );
}

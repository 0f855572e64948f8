import { Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client";
import type { Model } from "../../api/models";
import { CodeEditor } from "../../sql/CodeEditor";
import { runQuery } from "../../sql/runQuery";
import { asSubquery } from "../../sql/statement";
import { useTables } from "../../sql/useTables";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";
import { PinFields } from "./PinFields";
import { inputsOf, isComplete, pinningOf, pinsAt } from "./pins";

const TYPING_PAUSE_MS = 400;

export type View = NonNullable<Model["view"]>;

export const isPinned = ({ versions }: View): boolean => Object.keys(versions).length > 0;

/** The datasets that `sql` reads, through views and relationships too. */
function useInputs(sql: string, isNeeded: boolean): { names?: string[]; isSettled: boolean } {
  const [settled] = useDebouncedValue(sql, TYPING_PAUSE_MS);
  const { data, isFetching } = useQuery({
    queryKey: ["inputs", settled],
    enabled: isNeeded,
    staleTime: "static",
    gcTime: 0,
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) =>
      runQuery({ sql: `FROM ${asSubquery(settled)} LIMIT 0`, unlisted: true }, signal),
  });
  const names = data && inputsOf(data);
  return { names, isSettled: !isNeeded || (settled === sql && !isFetching) };
}

export function EditViewDialog(props: {
  name: string;
  view: View;
  onClose: () => void;
}): ReactNode {
  const { name, view, onClose } = props;
  const [sql, setSql] = useState(view.sql);
  const [chosen, setChosen] = useState(() =>
    pinsAt(isPinned(view) ? "versions" : "latest", view.versions),
  );
  const { tables, named } = useTables(sql);
  const inputs = useInputs(sql, chosen.to === "versions");
  const names = inputs.names ?? Object.keys(chosen.versions);
  const versions = Object.fromEntries(names.map((input) => [input, chosen.versions[input] ?? ""]));
  const pins = { ...chosen, versions };

  async function save(): Promise<void> {
    // A version may have had several structures, so a pin that stays keeps its exact commit.
    const exact = Object.entries(versions).map(([input, version]): [string, number | string] => [
      input,
      version === view.versions[input] ? (view.pins[input] ?? version) : version,
    ]);
    const body = { sql, ...pinningOf({ ...pins, versions: Object.fromEntries(exact) }) };
    await api.PUT("/views/{name}", { params: { path: { name } }, body });
    notifyDone(`${name} is saved.`);
  }

  return (
    <FormDialog
      title={`Edit ${name}`}
      size="xl"
      action="Save view"
      disabled={!sql.trim() || !isComplete(pins) || !inputs.isSettled}
      onSubmit={save}
      onClose={onClose}
    >
      <CodeEditor
        language="sql"
        label="SQL"
        value={sql}
        onChange={setSql}
        tables={tables}
        defaultTable={named[0]}
        maxHeight={320}
      />
      <PinFields
        pins={pins}
        onChange={(next) =>
          setChosen({ ...next, versions: { ...chosen.versions, ...next.versions } })
        }
      />
      <Text size="sm" c="dimmed">
        A change that would break something that is built on this view is refused.
      </Text>
    </FormDialog>
  );
}

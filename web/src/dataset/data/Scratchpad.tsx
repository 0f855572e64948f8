import { Code } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import type { Dataset } from "../../api/types";
import type { QueryAnswer } from "../../sql/runQuery";
import { SqlPad } from "../../sql/SqlPad";
import type { Run } from "../../sql/useRun";
import { columnNames } from "../../sql/useTables";
import { ErrorState } from "../../ui/states";

interface ScratchpadProps {
  dataset: Dataset;
  run: Run<QueryAnswer>;
  /** Its text is kept while it is closed. */
  isOpen: boolean;
}

export function Scratchpad({ dataset, run, isOpen }: ScratchpadProps): ReactNode {
  const { name } = dataset;
  const [sql, setSql] = useState(`SELECT *\nFROM ${name}\nLIMIT 100`);
  const tables = useMemo(
    () => ({ [dataset.name]: columnNames(dataset), dataset: columnNames(dataset) }),
    [dataset],
  );
  const note = (
    <>
      It reads only <Code>{name}</Code>; joins and edits belong in the SQL editor.
    </>
  );
  return (
    <>
      {isOpen && (
        <SqlPad
          sql={sql}
          onChange={setSql}
          run={run}
          dataset={name}
          tables={tables}
          defaultTable={name}
          minHeight={96}
          note={note}
        />
      )}
      <ErrorState error={isOpen && run.error} />
    </>
  );
}

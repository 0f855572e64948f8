import { Anchor, SegmentedControl, Stack } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { IconTerminal2 } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { refuse } from "../api/error";
import { useMe } from "../api/me";
import { fetchDataset } from "../api/queries";
import { fetchSource, languageOf } from "../code/source";
import { BadRows } from "../loading/BadRows";
import { KeepMenu } from "../models/keeping/KeepMenu";
import { datasetAddress } from "../ui/addresses";
import { PageHeader } from "../ui/PageHeader";
import { Empty, Loaded, Loading } from "../ui/states";
import { Answer } from "./Answer";
import { EditReview, type Rehearsal, rehearse } from "./EditReview";
import { quoteName } from "./quote";
import { type QueryAnswer, runQuery } from "./runQuery";
import { SqlPad } from "./SqlPad";
import { type Engine, isEdit, type Statement } from "./statement";
import { useRun } from "./useRun";
import { useTables } from "./useTables";

const ENGINES: { value: Engine; label: string }[] = [
  { value: "embedded", label: "Embedded" },
  { value: "trino", label: "Trino" },
];

function Workbench({ sql, onChange }: { sql: string; onChange: (sql: string) => void }): ReactNode {
  const { tables, named } = useTables(sql);
  const { has_trino } = useMe();
  const [engine, setEngine] = useState<Engine>("embedded");
  const isOnTrino = engine === "trino";
  const statementOf = (text: string): Statement => ({ sql: text, ...(isOnTrino && { engine }) });
  const isReviewed = (text: string) => !isOnTrino && isEdit(text);
  const run = useRun<QueryAnswer | Rehearsal>((text, signal) =>
    isReviewed(text) ? rehearse(text, signal) : runQuery(statementOf(text), signal),
  );
  // An answer is downloaded or kept on the engine that is chosen, so it goes with the choice.
  const choose = (chosen: string) => {
    run.stop();
    setEngine(chosen === "trino" ? "trino" : "embedded");
  };
  return (
    <Stack>
      <SqlPad
        sql={sql}
        onChange={onChange}
        run={run}
        action={isReviewed(sql) ? "Review edit" : "Run"}
        tables={tables}
        defaultTable={named[0]}
        minHeight={150}
        placeholder="SELECT … FROM …"
        note={
          isOnTrino
            ? "Write one SELECT in Trino's SQL."
            : "An edit shows its counts before it is made."
        }
      >
        {has_trino && (
          <SegmentedControl
            size="xs"
            aria-label="Engine"
            data={ENGINES}
            value={engine}
            onChange={choose}
          />
        )}
      </SqlPad>
      <BadRows error={run.error} />
      {run.isPending && <Loading label="Running" />}
      {run.isIdle && (
        <Empty icon={IconTerminal2} title="Nothing has been run">
          Name any datasets in a SELECT, or change one with INSERT, UPDATE, DELETE or MERGE.
        </Empty>
      )}
      {run.isSuccess &&
        ("outcome" in run.data ? (
          <EditReview
            key={run.submittedAt}
            rehearsal={run.data}
            isOutdated={sql !== run.variables}
            onReviewAgain={() => run.mutate(sql)}
            onCancel={run.stop}
          />
        ) : (
          <Answer key={run.submittedAt} statement={statementOf(run.variables)} answer={run.data}>
            <KeepMenu statement={statementOf(run.variables)} answer={run.data} />
          </Answer>
        ))}
    </Stack>
  );
}

/** What is typed here lasts as long as the browser's tab does. */
function Draft(): ReactNode {
  const [sql, setSql] = useSessionStorage({
    key: `varve-sql-${useMe().name}`,
    defaultValue: "",
    getInitialValueInEffect: false,
  });
  return <Workbench sql={sql} onChange={setSql} />;
}

async function fetchSql(name: string): Promise<string> {
  const { kind, version } = await fetchDataset(name);
  const source = kind === "code" && (await fetchSource(name, version));
  if (source && languageOf(source.path) === "sql") return source.text;
  throw refuse("not_sql", `${name} holds no SQL.`, "Open a code asset that is a .sql file.");
}

function StoredCode({ name }: { name: string }): ReactNode {
  const [edited, setEdited] = useState<string>();
  const stored = useQuery({ queryKey: ["stored sql", name], queryFn: () => fetchSql(name) });
  return (
    <Loaded query={stored}>
      {(sql) => <Workbench sql={edited ?? sql} onChange={setEdited} />}
    </Loaded>
  );
}

/** Starts from a query of one table, and leaves the draft as it is. */
function FromTable({ name }: { name: string }): ReactNode {
  const [sql, setSql] = useState(`SELECT *\nFROM ${quoteName(name)}\nLIMIT 100`);
  return <Workbench sql={sql} onChange={setSql} />;
}

export function SqlPage(): ReactNode {
  const [search] = useSearchParams();
  const code = search.get("code");
  const from = search.get("from");
  const unsaved = from ? <FromTable key={from} name={from} /> : <Draft />;
  const origin = code && (
    <>
      A copy of{" "}
      <Anchor
        inherit
        underline="always"
        component={Link}
        to={datasetAddress({ name: encodeURIComponent(code), kind: "code" })}
      >
        {code}
      </Anchor>
      . Changes here are not saved to it.
    </>
  );
  return (
    <>
      <PageHeader title="SQL editor" description={origin ?? "Query, join and edit datasets."} />
      {code ? <StoredCode key={code} name={code} /> : unsaved}
    </>
  );
}

import { Badge, Checkbox, Group, Select, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { answer, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { Heading } from "../../rows/columnTypes";
import { exactAnswer } from "../../rows/exactAnswer";
import { PAGE_ROWS, Pager } from "../../rows/Pager";
import { RowGrid, type Tone } from "../../rows/RowGrid";
import { Sentences } from "../../structure/ProposalWords";
import { formatCount } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import classes from "./Comparison.module.css";
import type { Version } from "./VersionTable";

type Change = Schemas["VersionsDiffAnswer"]["changes"][number];
type Between = { from: string; to: string };

/** One row of the grid. An updated row takes two. */
interface Line {
  label: string;
  values: Record<string, unknown>;
  rowTone?: Tone;
  changed?: { columns: string[]; tone: Tone };
}

/** Past this, a changed cell is probably out of view among the others. */
const MANY_COLUMNS = 10;
const LABEL: Heading = { name: "(change)", type: "" };

function linesOf({ change, before, after, columns }: Change): Line[] {
  const [old, now] = [before, after] as [Line["values"], Line["values"]];
  if (change === "added") return [{ label: "Added", values: now, rowTone: "added" }];
  if (change === "removed") return [{ label: "Removed", values: old, rowTone: "removed" }];
  return [
    { label: "Before", values: old, changed: { columns, tone: "removed" } },
    { label: "After", values: now, changed: { columns, tone: "changed" } },
  ];
}

function ChangedRows({ changes, known }: { changes: Change[]; known: Heading[] }): ReactNode {
  const lines = changes.flatMap(linesOf);
  const names = Object.keys(lines[0]?.values ?? {});
  const [narrowed, setNarrowed] = useState(names.length > MANY_COLUMNS);
  const differing = new Set(changes.flatMap(({ columns }) => columns));
  const key = Object.keys(changes[0]?.key ?? {});
  const headings = new Map(known.map((heading) => [heading.name, heading]));
  const columns = names
    .filter((name) => !narrowed || !differing.size || differing.has(name) || key.includes(name))
    .map((name) => headings.get(name) ?? { name, type: "json" });
  return (
    <>
      {differing.size > 0 && (
        <Checkbox
          size="xs"
          label="Show only the key and the columns that changed"
          checked={narrowed}
          onChange={(event) => setNarrowed(event.currentTarget.checked)}
        />
      )}
      <div className={classes.unnumbered}>
        <RowGrid
          label="Changed rows"
          maxHeight="50vh"
          columns={[LABEL, ...columns]}
          rows={lines.map(({ label, values }) => [
            label,
            ...columns.map(({ name }) => values[name]),
          ])}
          rowTone={(row) => lines[row]?.rowTone}
          cellTone={(row, position) => {
            const changed = lines[row]?.changed;
            const name = columns[position - 1]?.name ?? "";
            return changed?.columns.includes(name) ? changed.tone : undefined;
          }}
        />
      </div>
    </>
  );
}

function Difference({ name, between }: { name: string; between: Between }): ReactNode {
  const [page, setPage] = useState(1);
  const path = { name };
  const body = { ...between, limit: PAGE_ROWS, offset: (page - 1) * PAGE_ROWS };
  const query = useQuery({
    queryKey: ["diff", name, body],
    queryFn: () =>
      Promise.all([
        exactAnswer<Schemas["VersionsDiffAnswer"]>(
          api.POST("/datasets/{name}/diff", { params: { path }, body, parseAs: "text" }),
        ),
        answer(api.GET("/datasets/{name}", { params: { path, query: { at: between.to } } })),
      ]),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {([{ added, updated, removed, structure_changes, changes }, { structure }]) => (
        <>
          <Group gap="xs">
            <Badge color="green">{formatCount(added)} added</Badge>
            <Badge color="yellow">{formatCount(updated)} updated</Badge>
            <Badge color="red">{formatCount(removed)} removed</Badge>
          </Group>
          {structure_changes.length > 0 && (
            <div>
              <Text size="sm" fw={500}>
                The structure differs too
              </Text>
              <Sentences>{structure_changes}</Sentences>
            </div>
          )}
          {changes.length === 0 ? (
            <Empty title="No row differs" />
          ) : (
            <>
              <ChangedRows changes={changes} known={structure?.columns ?? []} />
              <Pager page={page} rows={added + updated + removed} onChange={setPage} />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}

interface ComparisonProps {
  name: string;
  /** The newest ones, which have been fetched. The older ones are offered by number. */
  versions: Version[];
  between: Between;
  onChange: (between: Between) => void;
}

export function Comparison({ name, versions, between, onChange }: ComparisonProps): ReactNode {
  const latest = versions[0]?.version ?? 0;
  const choices = Array.from({ length: latest }, (_, age) => ({
    value: String(latest - age),
    label: [`Version ${latest - age}`, ...(versions[age]?.names ?? [])].join(", "),
    disabled: versions[age]?.expired,
  }));
  const picker = (end: keyof Between, label: string, data: { value: string; label: string }[]) => (
    <Select
      size="xs"
      label={label}
      searchable
      allowDeselect={false}
      limit={100}
      data={data}
      value={between[end]}
      onChange={(version) => version && onChange({ ...between, [end]: version })}
    />
  );
  return (
    <Stack gap="sm">
      <Group gap="xs">
        {picker("from", "From", [...choices, { value: "0", label: "Before the first" }])}
        {picker("to", "To", choices)}
      </Group>
      <Difference key={`${between.from} ${between.to}`} name={name} between={between} />
    </Stack>
  );
}

import { Button, Group, SegmentedControl, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconChevronDown, IconChevronUp, IconTerminal2 } from "@tabler/icons-react";
import { lazy, type ReactNode, Suspense } from "react";
import type { Dataset } from "../../api/types";
import { KeepMenu } from "../../models/keeping/KeepMenu";
import { DownloadMenu } from "../../rows/DownloadMenu";
import { PagedGrid } from "../../rows/PagedGrid";
import { CutBanner } from "../../sql/CutBanner";
import { runQuery } from "../../sql/runQuery";
import { useRun } from "../../sql/useRun";
import { sentenceCase } from "../../ui/format";
import { Loading } from "../../ui/states";
import { firstSeries } from "./chart/chartQueries";
import { DatasetRows } from "./DatasetRows";
import { AddFilter, FilterPills } from "./FilterControls";
import { useCoordinates } from "./map/useCoordinates";
import { RefreshButton } from "./RefreshButton";
import { filteredResult, type Result } from "./result";
import { Scratchpad } from "./Scratchpad";
import { useViewState } from "./useViewState";
import { WaysIn } from "./waysIn/WaysIn";

const MapView = lazy(() => import("./map/MapView"));
const ChartView = lazy(() => import("./chart/ChartView"));

/** A dataset's rows, or the scratchpad's answer, as a table, a map or a chart. */
export function Explorer({ dataset, asUser }: { dataset: Dataset; asUser?: string }): ReactNode {
  const { name } = dataset;
  const [{ view: wanted, filters }, change] = useViewState();
  const [isPadOpen, pad] = useDisclosure();
  const run = useRun((sql, signal) =>
    runQuery({ sql, dataset: name, only_dataset: true, as_user: asUser }, signal),
  );
  const answer = run.data;
  const result: Result = run.isSuccess
    ? { statement: { sql: run.variables, dataset: name }, columns: run.data.columns, asUser }
    : { ...filteredResult(dataset, filters), asUser };

  const { places, isPending: isSeekingPlaces } = useCoordinates(result);
  const hasRows = answer ? answer.rows.length > 0 : dataset.rows > 0;
  const series = hasRows ? firstSeries(result.columns) : undefined;
  const hasMap = places.length > 0 || (wanted === "map" && isSeekingPlaces);
  const views = ["table", ...(hasMap ? ["map"] : []), ...(series ? ["chart"] : [])];
  const view = views.includes(wanted) ? wanted : "table";
  const resultKey = JSON.stringify(result);
  const download =
    answer || filters.length > 0 ? { statement: result.statement } : { dataset: name };

  return (
    <Stack gap="sm">
      <Group justify="space-between" gap="xs">
        <Group gap="xs">
          <Button
            size="xs"
            variant={isPadOpen ? "light" : "default"}
            leftSection={<IconTerminal2 size={15} />}
            rightSection={isPadOpen ? <IconChevronUp size={14} /> : <IconChevronDown size={14} />}
            aria-expanded={isPadOpen}
            onClick={pad.toggle}
          >
            SQL scratchpad
          </Button>
          {!answer && <AddFilter columns={result.columns} />}
          {views.length > 1 && (
            <SegmentedControl
              size="xs"
              aria-label="View"
              styles={{ label: { paddingInline: 12 } }}
              data={views.map((value) => ({ value, label: sentenceCase(value) }))}
              value={view}
              onChange={(chosen) => change({ view: chosen })}
            />
          )}
        </Group>
        <Group gap="xs">
          <RefreshButton onRefresh={() => run.isSuccess && run.mutate(run.variables)} />
          {!asUser && <DownloadMenu {...download} />}
          {!asUser && answer && <KeepMenu statement={result.statement} answer={answer} />}
          {!asUser && <WaysIn dataset={dataset} />}
        </Group>
      </Group>

      <Scratchpad dataset={dataset} run={run} isOpen={isPadOpen} />
      {answer ? (
        <>
          {view === "table" && (
            <CutBanner answer={answer} statement={asUser ? undefined : result.statement} />
          )}
          <Group gap="xs">
            <Text size="sm">This is the answer to your query.</Text>
            <Button size="compact-xs" variant="subtle" onClick={run.stop}>
              Back to the dataset&rsquo;s rows
            </Button>
          </Group>
        </>
      ) : (
        <FilterPills />
      )}

      {run.isPending ? (
        <Loading label="Running" />
      ) : (
        <Suspense fallback={<Loading />}>
          {view === "map" && places.length === 0 && <Loading />}
          {view === "map" && places.length > 0 && (
            <MapView key={resultKey} result={result} places={places} />
          )}
          {view === "chart" && series && (
            <ChartView key={JSON.stringify(result.columns)} result={result} first={series} />
          )}
          {view === "table" && answer && (
            <PagedGrid label="Answer" columns={answer.columns} rows={answer.rows} />
          )}
          {view === "table" && !answer && <DatasetRows dataset={dataset} />}
        </Suspense>
      )}
    </Stack>
  );
}

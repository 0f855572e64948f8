import { Paper, Skeleton, Stack, Text } from "@mantine/core";
import { IconCalendar, IconFilterOff } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense } from "react";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { conditionOf } from "../../dataset/data/filters";
import { useViewState } from "../../dataset/data/useViewState";
import { CellValue } from "../../rows/CellValue";
import { isNumber } from "../../rows/columnTypes";
import { exactAnswer } from "../../rows/exactAnswer";
import { PagedGrid } from "../../rows/PagedGrid";
import { CutBanner } from "../../sql/CutBanner";
import { Sources } from "../../sql/Sources";
import { Empty, Loaded } from "../../ui/states";
import type { Metric } from "./MetricDialog";
import { type Grain, useQuestion } from "./useQuestion";

const MetricChart = lazy(() => import("./MetricChart"));

/** Its columns are the dimensions, then the period if there is a grain, then the value. */
export type Answered = Schemas["MetricsAskAnswer"] & { grain?: Grain };

function Total({ answer: { rows, unit } }: { answer: Answered }): ReactNode {
  return (
    <Paper withBorder p="lg" role="group" aria-label="Total">
      <Text component="div" fz={32} fw={600} lh={1.2}>
        <CellValue value={rows[0]?.[0]} inFull />{" "}
        <Text span c="dimmed">
          {unit}
        </Text>
      </Text>
    </Paper>
  );
}

function Breakdown({ answer }: { answer: Answered }): ReactNode {
  const { columns, rows } = answer;
  if (rows.length === 0) return <Empty icon={IconFilterOff} title="No row counts" />;
  return (
    <>
      <CutBanner answer={answer} />
      {isNumber(columns.at(-1)?.type ?? "") && (
        <Suspense fallback={<Skeleton height={320} />}>
          <MetricChart answer={answer} />
        </Suspense>
      )}
      <PagedGrid label="Answer" columns={columns} rows={rows} />
    </>
  );
}

/** The answer to the question in the address. */
export function MetricAnswer({ name, metric }: { name: string; metric: Metric }): ReactNode {
  const [{ by, grain, time, version }] = useQuestion();
  const [{ filters }] = useViewState();
  const at = version ? { [metric.dataset]: version } : undefined;
  const body = { by, grain, time, at, ...conditionOf(filters) };
  const isUndated = grain !== undefined && !time && !metric.time;
  const asked = useQuery({
    queryKey: ["metric answer", name, body],
    enabled: !isUndated,
    placeholderData: keepPreviousData,
    queryFn: async ({ signal }): Promise<Answered> => {
      const request = { params: { path: { name } }, body, signal, parseAs: "text" } as const;
      return {
        ...(await exactAnswer<Answered>(api.POST("/metrics/{name}/answer", request))),
        grain,
      };
    },
  });
  if (isUndated) return <Empty icon={IconCalendar} title="Choose the column that dates a row" />;
  return (
    <Loaded query={asked}>
      {(answer) => (
        <Stack gap="xs" aria-busy={asked.isPlaceholderData}>
          <div>
            <Sources answer={answer} />
          </div>
          {answer.columns.length > 1 ? <Breakdown answer={answer} /> : <Total answer={answer} />}
        </Stack>
      )}
    </Loaded>
  );
}

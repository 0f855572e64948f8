import { Group, NativeSelect, Paper, Stack, Text } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { cellNumber } from "../../../rows/exactAnswer";
import { counted } from "../../../ui/format";
import { Empty, Loaded } from "../../../ui/states";
import { type Result, useAnswerOver } from "../result";
import {
  type Aggregate,
  AGGREGATES,
  numbersIn,
  periodFor,
  pointOf,
  type Series,
  seriesQuery,
  spanQuery,
  timesIn,
} from "./chartQueries";
import { TimeChart } from "./TimeChart";

function Plot(props: { result: Result; series: Series; span: unknown[] }): ReactNode {
  const { result, series, span } = props;
  const milliseconds = cellNumber(span[1]) - cellNumber(span[0]) || 0;
  const period = periodFor(milliseconds, result.columns[series.time]?.type);
  const label = `${AGGREGATES[series.aggregate]} of ${result.columns[series.number]?.name}`;
  return (
    <Loaded query={useAnswerOver(result, seriesQuery(result, series, period))}>
      {({ rows }) => {
        if (rows.length === 0) return <Empty icon={IconChartLine} title="No row has both values" />;
        const points = rows.map(pointOf);
        const total = points.reduce((sum, point) => sum + point.rows, 0);
        return (
          <Paper withBorder p="sm" component="figure" m={0}>
            <Text component="figcaption" size="sm" mb="xs">
              <b>{label}</b> for each {period.unit} in UTC, over {counted(total, "row")}
            </Text>
            <TimeChart label={label} points={points} period={period} />
          </Paper>
        );
      }}
    </Loaded>
  );
}

export default function ChartView({ result, first }: { result: Result; first: Series }): ReactNode {
  const [series, setSeries] = useState(first);
  const span = useAnswerOver(result, spanQuery(result, series.time));
  const columnChoice = (part: "time" | "number", label: string, positions: number[]) => (
    <NativeSelect
      size="xs"
      w={180}
      label={label}
      data={positions.map((at) => ({ value: String(at), label: result.columns[at]?.name ?? "" }))}
      value={series[part]}
      onChange={({ target }) => setSeries({ ...series, [part]: Number(target.value) })}
    />
  );
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <NativeSelect
          size="xs"
          w={120}
          label="Summary"
          data={Object.entries(AGGREGATES).map(([value, label]) => ({ value, label }))}
          value={series.aggregate}
          onChange={({ target }) => setSeries({ ...series, aggregate: target.value as Aggregate })}
        />
        {columnChoice("number", "Number", numbersIn(result.columns))}
        {columnChoice("time", "Time", timesIn(result.columns))}
      </Group>
      <Loaded query={span}>
        {({ rows: [ends = []] }) => <Plot result={result} series={series} span={ends} />}
      </Loaded>
    </Stack>
  );
}

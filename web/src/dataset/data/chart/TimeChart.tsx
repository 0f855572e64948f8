import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { counted } from "../../../ui/format";
import { formatMoment, type Period, type Point } from "./chartQueries";
import { ACCENT, GRID, MOST_DOTS, RULE, timeAxis, VALUE_AXIS } from "./looks";

interface TimeChartProps {
  label: string;
  /** In order of time. */
  points: Point[];
  period: Period;
}

export function TimeChart({ label, points, period }: TimeChartProps): ReactNode {
  const reading = (point: Point | undefined) =>
    point && (
      <Paper withBorder shadow="sm" px="xs" py={4} role="status">
        <Text size="xs" c="dimmed">
          {formatMoment(point.start, period)} · {counted(point.rows, "row")}
        </Text>
        <Text size="sm" fw={600}>
          {point.text}
        </Text>
      </Paper>
    );
  return (
    <LineChart
      responsive
      aria-label={label}
      data={points}
      margin={{ top: 12, right: 40, left: 12 }}
      style={{ width: "100%", height: "clamp(280px, 100vh - 400px, 560px)" }}
    >
      <CartesianGrid {...GRID} vertical={false} />
      <XAxis {...timeAxis(points)} tickFormatter={(start: number) => formatMoment(start, period)} />
      <YAxis {...VALUE_AXIS} width="auto" domain={["auto", "auto"]} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: RULE }}
        content={({ payload }) => reading(payload[0]?.payload as Point | undefined)}
      />
      <Line
        dataKey="value"
        stroke={ACCENT}
        strokeWidth={2}
        dot={points.length <= MOST_DOTS && { r: 3, fill: ACCENT }}
        isAnimationActive={false}
      />
    </LineChart>
  );
}

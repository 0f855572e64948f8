import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { counted } from "../../../ui/format";
import { formatMoment, type Period, type Point } from "./chartQueries";

const MOST_DOTS = 60;
const MOST_TICKS = 8;
const LINE = "var(--mantine-color-teal-7)";
const RULE = "var(--mantine-color-default-border)";
const TICK = { fill: "var(--mantine-color-dimmed)", fontSize: 12 };
const AXIS_NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });

interface TimeChartProps {
  label: string;
  /** In order of time. */
  points: Point[];
  period: Period;
}

export function TimeChart({ label, points, period }: TimeChartProps): ReactNode {
  const stride = Math.ceil(points.length / MOST_TICKS);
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
      <CartesianGrid stroke={RULE} strokeOpacity={0.6} vertical={false} />
      <XAxis
        dataKey="start"
        type="number"
        domain={["dataMin", "dataMax"]}
        ticks={points.filter((_, index) => index % stride === 0).map(({ start }) => start)}
        tickFormatter={(start: number) => formatMoment(start, period)}
        tick={TICK}
        stroke={RULE}
        minTickGap={24}
        padding={{ left: 12 }}
      />
      <YAxis
        width="auto"
        domain={["auto", "auto"]}
        tickFormatter={(value: number) => AXIS_NUMBER.format(value)}
        tick={TICK}
        axisLine={false}
        tickLine={false}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: RULE }}
        content={({ payload }) => reading(payload[0]?.payload as Point | undefined)}
      />
      <Line
        dataKey="value"
        stroke={LINE}
        strokeWidth={2}
        dot={points.length <= MOST_DOTS && { r: 3, fill: LINE }}
        isAnimationActive={false}
      />
    </LineChart>
  );
}

import { ColorSwatch, Group, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import {
  ACCENT,
  BARE_AXIS,
  GRID,
  MOST_DOTS,
  RULE,
  timeAxis,
  VALUE_AXIS,
} from "../../dataset/data/chart/looks";
import { formatCount } from "../../ui/format";
import type { Answered } from "./MetricAnswer";
import { barsOf, linesOf, type Mark, type Period } from "./series";
import type { Grain } from "./useQuestion";

const MOST_BARS = 15;
const BAR_PIXELS = 26;
const LABEL_CHARACTERS = 28;
const COLOURS = ["teal", "orange", "blue", "grape", "lime", "pink"].map(
  (colour) => `var(--mantine-color-${colour}-7)`,
);

function formatPeriod(start: number, grain: Grain): string {
  const moment = new Date(start);
  if (grain === "quarter") return `${moment.getUTCFullYear()} Q${moment.getUTCMonth() / 3 + 1}`;
  const characters = { hour: 16, day: 10, week: 10, month: 7, year: 4 }[grain];
  return moment.toISOString().slice(0, characters).replace("T", " ");
}

const shortened = (label: string): string =>
  label.length > LABEL_CHARACTERS ? `${label.slice(0, LABEL_CHARACTERS)}…` : label;

function Reading({ title, marks }: { title?: string; marks: (Mark | undefined)[] }): ReactNode {
  return (
    <Paper withBorder shadow="sm" px="xs" py={4} role="status">
      <Text size="xs" c="dimmed">
        {title}
      </Text>
      {marks.map(
        (mark, position) =>
          mark && (
            <Group key={position} justify="space-between" gap="md" fz="sm">
              {shortened(mark.label)} <b>{mark.text}</b>
            </Group>
          ),
      )}
    </Paper>
  );
}

interface FigureProps {
  answer: Answered;
  /** How many bars or lines there are, and how many are drawn at most. */
  count: number;
  most: number;
  children: ReactNode;
}

function Figure({
  answer: { metric, unit, columns },
  count,
  most,
  children,
}: FigureProps): ReactNode {
  if (count === 0) return null;
  const dimensions = columns.slice(0, -1).map(({ name }) => name);
  return (
    <Paper withBorder p="sm" component="figure" m={0}>
      <Text component="figcaption" size="sm" mb="xs">
        <b>{metric}</b> {unit && `in ${unit} `}by {dimensions.join(", ")}
        {count > most && `: the ${most} largest of ${formatCount(count)}`}
      </Text>
      {children}
    </Paper>
  );
}

function Bars({ answer }: { answer: Answered }): ReactNode {
  const all = barsOf(answer.rows);
  const bars = all.slice(0, MOST_BARS);
  return (
    <Figure answer={answer} count={all.length} most={MOST_BARS}>
      <BarChart
        responsive
        layout="vertical"
        aria-label={answer.metric}
        data={bars}
        margin={{ right: 40, left: 12 }}
        style={{ width: "100%", height: (bars.length + 1.5) * BAR_PIXELS }}
      >
        <CartesianGrid {...GRID} horizontal={false} />
        <XAxis {...VALUE_AXIS} type="number" />
        <YAxis
          {...BARE_AXIS}
          type="category"
          dataKey="label"
          width="auto"
          interval={0}
          tickFormatter={shortened}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: RULE, fillOpacity: 0.3 }}
          content={({ payload }) => payload[0] && <Reading marks={[payload[0].payload as Mark]} />}
        />
        <Bar dataKey="value" fill={ACCENT} radius={2} isAnimationActive={false} />
      </BarChart>
    </Figure>
  );
}

function Lines({ answer, grain }: { answer: Answered; grain: Grain }): ReactNode {
  const { labels, periods } = linesOf(answer.rows, COLOURS.length);
  const series = labels
    .slice(0, COLOURS.length)
    .map((label, at) => ({ label, colour: COLOURS[at] ?? ACCENT }));
  const reading = (period: Period | undefined): ReactNode =>
    period && <Reading title={formatPeriod(period.start, grain)} marks={period.marks} />;
  return (
    <Figure answer={answer} count={labels.length} most={COLOURS.length}>
      <LineChart
        responsive
        aria-label={answer.metric}
        data={periods}
        margin={{ top: 12, right: 40, left: 12 }}
        style={{ width: "100%", height: 260 }}
      >
        <CartesianGrid {...GRID} vertical={false} />
        <XAxis
          {...timeAxis(periods)}
          tickFormatter={(start: number) => formatPeriod(start, grain)}
        />
        <YAxis {...VALUE_AXIS} width="auto" />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: RULE }}
          content={({ payload }) => reading(payload[0]?.payload as Period | undefined)}
        />
        {series.map(({ label, colour }, at) => (
          <Line
            key={label}
            dataKey={({ marks }: Period) => marks[at]?.value}
            connectNulls
            stroke={colour}
            strokeWidth={2}
            dot={periods.length <= MOST_DOTS && { r: 2.5, fill: colour }}
            isAnimationActive={false}
          />
        ))}
      </LineChart>
      {answer.columns.length > 2 && (
        <Group justify="center" gap="md" fz="xs">
          {series.map(({ label, colour }) => (
            <Group key={label} gap={6}>
              <ColorSwatch color={colour} size={10} withShadow={false} />
              {shortened(label)}
            </Group>
          ))}
        </Group>
      )}
    </Figure>
  );
}

/** Lines over time if there is a grain, and else bars. */
export default function MetricChart({ answer }: { answer: Answered }): ReactNode {
  return answer.grain ? <Lines answer={answer} grain={answer.grain} /> : <Bars answer={answer} />;
}

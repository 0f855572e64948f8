// What makes the app's charts look alike.
import type { XAxisProps } from "recharts";

export const MOST_DOTS = 60;
export const ACCENT = "var(--mantine-color-teal-7)";
export const RULE = "var(--mantine-color-default-border)";
export const GRID = { stroke: RULE, strokeOpacity: 0.6 };

const MOST_TICKS = 8;
const TICK = { fill: "var(--mantine-color-dimmed)", fontSize: 12 };
const AXIS_NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });

export const BARE_AXIS = { tick: TICK, axisLine: false, tickLine: false };
export const VALUE_AXIS = {
  ...BARE_AXIS,
  tickFormatter: (value: number): string => AXIS_NUMBER.format(value),
};

/** The axis for points that are in order of `start`, which counts milliseconds. */
export function timeAxis(points: { start: number }[]): XAxisProps {
  const stride = Math.ceil(points.length / MOST_TICKS);
  return {
    dataKey: "start",
    type: "number",
    domain: ["dataMin", "dataMax"],
    ticks: points.filter((_, index) => index % stride === 0).map(({ start }) => start),
    tick: TICK,
    stroke: RULE,
    minTickGap: 24,
    padding: { left: 12 },
  };
}

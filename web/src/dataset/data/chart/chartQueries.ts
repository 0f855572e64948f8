// The SQL behind the chart. The server sums up each period, so no answer grows with the rows.
import { type Heading, isFloat, isMoment, isNumber } from "../../../rows/columnTypes";
import { cellNumber, cellText } from "../../../rows/exactAnswer";
import type { Statement } from "../../../sql/statement";
import { columnAt, relationOf, type Result, statementOver } from "../result";

export const AGGREGATES = {
  avg: "Average",
  sum: "Sum",
  min: "Least",
  max: "Greatest",
  count: "Count",
};
export type Aggregate = keyof typeof AGGREGATES;

const DAY = 86_400_000;
const MOST_POINTS = 400;

/** Each with its length in milliseconds, and how much of an ISO timestamp names one. */
const PERIODS = [
  { unit: "second", length: 1_000, characters: 19 },
  { unit: "minute", length: 60_000, characters: 16 },
  { unit: "hour", length: 3_600_000, characters: 16 },
  { unit: "day", length: DAY, characters: 10 },
  { unit: "week", length: 7 * DAY, characters: 10 },
  { unit: "month", length: 30 * DAY, characters: 7 },
  { unit: "year", length: 365 * DAY, characters: 4 },
  { unit: "century", length: 36_500 * DAY, characters: 4 },
] as const;
export type Period = (typeof PERIODS)[number];

/** Columns are given by position. */
export interface Series {
  time: number;
  number: number;
  aggregate: Aggregate;
}

const positionsOf = (columns: Heading[], fits: (type: string) => boolean): number[] =>
  columns.flatMap(({ type }, position) => (fits(type) ? [position] : []));

export const timesIn = (columns: Heading[]): number[] => positionsOf(columns, isMoment);
export const numbersIn = (columns: Heading[]): number[] => positionsOf(columns, isNumber);

/** Nothing, unless there are a time and a number. Ids and coordinates are the last choice. */
export function firstSeries(columns: Heading[]): Series | undefined {
  const [time] = timesIn(columns);
  const numbers = numbersIn(columns);
  const isMeasure = (position: number) =>
    !/(^|[_.])(id|lat(itude)?|lng|lon(gitude)?)$|[a-z]I[dD]$/.test(columns[position]?.name ?? "");
  const number = numbers.find(isMeasure) ?? numbers[0];
  if (time === undefined || number === undefined) return undefined;
  return { time, number, aggregate: "avg" };
}

/** The first and last moment, in milliseconds. */
export function spanQuery(result: Result, time: number): Statement {
  const column = columnAt(time);
  const sql = `SELECT epoch_ms(min(${column})), epoch_ms(max(${column})) FROM ${relationOf(result)}`;
  return statementOver(result, sql);
}

/** The shortest period that keeps the points few. */
export function periodFor(milliseconds: number, type: string | undefined): Period {
  const shortest = Math.max(milliseconds / MOST_POINTS, type === "date" ? DAY : 0);
  return PERIODS.find(({ length }) => length >= shortest) ?? PERIODS[7];
}

/** For each period in order: its start in milliseconds, its value, and its number of values. */
export function seriesQuery(result: Result, series: Series, { unit }: Period): Statement {
  const time = columnAt(series.time);
  const number = columnAt(series.number);
  const counts = isFloat(result.columns[series.number]?.type ?? "")
    ? `isfinite(${number})`
    : `${number} IS NOT NULL`;
  // Times are in UTC, and one with no zone is many times quicker to truncate.
  const sql = `SELECT epoch_ms(date_trunc('${unit}', make_timestamp(epoch_us(${time})))),
      ${series.aggregate}(${number}), count(*)
    FROM ${relationOf(result)} WHERE ${time} IS NOT NULL AND ${counts} GROUP BY 1 ORDER BY 1`;
  return statementOver(result, sql);
}

export function formatMoment(milliseconds: number, { characters }: Period): string {
  return new Date(milliseconds).toISOString().slice(0, characters).replace("T", " ");
}

export interface Point {
  start: number;
  value: number;
  /** The value with every digit. */
  text: string;
  rows: number;
}

export function pointOf([start, value, rows]: unknown[]): Point {
  return {
    start: cellNumber(start),
    value: cellNumber(value),
    text: cellText(value),
    rows: cellNumber(rows),
  };
}

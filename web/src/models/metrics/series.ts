// A metric's answer, arranged for drawing. Only the largest are drawn; the table has them all.
import { cellNumber, cellText } from "../../rows/exactAnswer";

export interface Mark {
  /** Its dimensions' values. */
  label: string;
  value: number;
  /** The value with every digit. */
  text: string;
}

export interface Period {
  start: number;
  /** By the position of each series. */
  marks: (Mark | undefined)[];
}

function markOf(dimensions: unknown[], value: unknown): Mark {
  const label = dimensions.map((cell) => (cell === "" ? "empty" : cellText(cell))).join(" · ");
  return { label, value: cellNumber(value), text: cellText(value) };
}

const isDrawable = ({ value }: Mark): boolean => Number.isFinite(value);

/** For rows of dimensions and a value: a bar each, the largest first. */
export function barsOf(rows: unknown[][]): Mark[] {
  return rows
    .map((row) => markOf(row.slice(0, -1), row.at(-1)))
    .filter(isDrawable)
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
}

interface Lines {
  /** Of every series, the largest first. */
  labels: string[];
  /** In order of time, with marks for the first `most` series. */
  periods: Period[];
}

/** For rows of dimensions, a period and a value. */
export function linesOf(rows: unknown[][], most: number): Lines {
  const dated = rows
    .map((row) => ({
      start: Date.parse(cellText(row.at(-2))),
      ...markOf(row.slice(0, -2), row.at(-1)),
    }))
    .filter((mark) => isDrawable(mark) && Number.isFinite(mark.start));
  const sizes = new Map<string, number>();
  for (const { label, value } of dated) sizes.set(label, (sizes.get(label) ?? 0) + Math.abs(value));
  const labels = [...sizes].sort(([, a], [, b]) => b - a).map(([label]) => label);

  const drawn = labels.slice(0, most);
  const periods = new Map<number, Period>();
  for (const mark of dated.filter(({ label }) => drawn.includes(label))) {
    const period = periods.get(mark.start) ?? { start: mark.start, marks: [] };
    period.marks[drawn.indexOf(mark.label)] = mark;
    periods.set(mark.start, period);
  }
  return { labels, periods: [...periods.values()].sort((a, b) => a.start - b.start) };
}

// Counts, sizes and times as people read them.

const LOCALE = "en";
const wholeNumber = new Intl.NumberFormat(LOCALE);
const moment = new Intl.DateTimeFormat(LOCALE, {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});
const relative = new Intl.RelativeTimeFormat(LOCALE);

/** "1,200". The API gives whole numbers past 2^53 as strings. */
export function formatCount(count: number | string): string {
  return wholeNumber.format(typeof count === "string" ? BigInt(count) : count);
}

/** "1 row", "1,200 rows". */
export function counted(count: number | string, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${Number(count) === 1 ? noun : plural}`;
}

const SIZE_UNITS = ["KB", "MB", "GB", "TB", "PB"];

/** "512 bytes", "1.5 MB". */
export function formatBytes(bytes: number | string): string {
  const power = Math.min(Math.floor(Math.log2(Number(bytes)) / 10), SIZE_UNITS.length);
  if (power < 1) return counted(bytes, "byte");
  const size = Number(bytes) / 1024 ** power;
  return `${Number(size.toFixed(size < 100 ? 1 : 0))} ${SIZE_UNITS[power - 1]}`;
}

/** "Mar 5, 2026, 14:30", in the browser's zone. */
export function formatTime(instant: string): string {
  return moment.format(new Date(instant));
}

const SECONDS_IN: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
];

/** "3 hours ago", "in 7 days". */
export function formatRelative(instant: string): string {
  const seconds = (Date.parse(instant) - Date.now()) / 1000;
  for (const [unit, length] of SECONDS_IN) {
    if (Math.abs(seconds) >= length) return relative.format(Math.round(seconds / length), unit);
  }
  return seconds > 5 ? "in under a minute" : "just now";
}

/** "Up to date", from `up_to_date`. */
export function sentenceCase(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");
}

// The column types, with what people and Arrow call each.
import {
  IconBinary,
  IconBraces,
  IconCalendar,
  IconCalendarTime,
  IconClock,
  IconCoin,
  IconDecimal,
  IconHash,
  IconLetterCase,
  IconList,
  IconToggleLeft,
  type Icon,
} from "@tabler/icons-react";

export const MOST_DECIMAL_DIGITS = 38;

interface TypeNames {
  group: string;
  plain: string;
  arrow: string;
  icon: Icon;
}

const TIMES = "Dates and times";
const DEFAULT_DECIMAL = "decimal(18,2)";

const SCALARS = new Map<string, TypeNames>(
  (
    [
      ["text", "Text", "Text", "utf8", IconLetterCase],
      ["int64", "Numbers", "Whole number", "int64", IconHash],
      ["int32", "Numbers", "Whole number, 32-bit", "int32", IconHash],
      ["int16", "Numbers", "Whole number, 16-bit", "int16", IconHash],
      ["float64", "Numbers", "Floating point", "float64", IconDecimal],
      ["float32", "Numbers", "Floating point, 32-bit", "float32", IconDecimal],
      ["date", TIMES, "Date", "date32", IconCalendar],
      ["time", TIMES, "Time of day", "time64[us]", IconClock],
      ["timestamp", TIMES, "Date and time", "timestamp[us, UTC]", IconCalendarTime],
      ["bool", "Other", "True or false", "bool", IconToggleLeft],
      ["json", "Other", "JSON", "utf8 (JSON)", IconBraces],
      ["binary", "Other", "Bytes", "binary", IconBinary],
    ] as const
  ).map(([type, group, plain, arrow, icon]) => [type, { group, plain, arrow, icon }]),
);

export const TYPE_GROUPS = ["Text", "Numbers", TIMES, "Other", "Lists"];

export interface Decimal {
  digits: number;
  places: number;
}

export function decimalOf(type: string): Decimal | undefined {
  const match = /^decimal\((\d+),(\d+)\)$/.exec(type);
  if (!match) return undefined;
  const [digits, places] = [Number(match[1]), Number(match[2])];
  return digits >= 1 && digits <= MOST_DECIMAL_DIGITS && places <= digits
    ? { digits, places }
    : undefined;
}

export function decimalType({ digits, places }: Decimal): string {
  return `decimal(${digits},${places})`;
}

function elementOf(type: string): string | undefined {
  return /^list<(.+)>$/.exec(type)?.[1];
}

/** Whether its values, however deep in lists, are timestamps, which take a zone and an epoch. */
export function holdsTimestamps(type: string): boolean {
  return /^(list<)*timestamp>*$/.test(type);
}

/** Undefined for text that is no type. */
export function namesOf(type: string): TypeNames | undefined {
  const decimal = decimalOf(type);
  if (decimal) {
    const size = `(${decimal.digits}, ${decimal.places})`;
    return {
      group: "Numbers",
      plain: `Decimal ${size}`,
      arrow: `decimal128${size}`,
      icon: IconCoin,
    };
  }
  const element = elementOf(type);
  if (element === undefined) return SCALARS.get(type);
  const inner = namesOf(element);
  return (
    inner && {
      group: "Lists",
      plain: `List: ${inner.plain}`,
      arrow: `list<${inner.arrow}>`,
      icon: IconList,
    }
  );
}

/** As the server spells a type that a person typed. */
export function canonicalType(text: string): string {
  return text.toLowerCase().replaceAll(" ", "").replace("date64", "date");
}

/** What a picker offers: the usual types, and `also` where they are types too. */
export function typeChoices(also: string[]): string[] {
  const scalars = [...SCALARS.keys(), DEFAULT_DECIMAL];
  const all = new Set([...scalars, ...scalars.map((type) => `list<${type}>`), ...also]);
  return [...all].filter((type) => namesOf(type));
}

const INTEGERS = ["int16", "int32", "int64"];

/** Whether a stated type may become `to` once there are rows. The server has the last word. */
export function widens(from: string, to: string): boolean {
  if (to === from || to === "text") return true;
  const [before, after] = [decimalOf(from), decimalOf(to)];
  if (INTEGERS.includes(from)) {
    return INTEGERS.indexOf(to) > INTEGERS.indexOf(from) || to.startsWith("float") || !!after;
  }
  if (before && after) return after.places === before.places && after.digits > before.digits;
  return from === "float32" && to === "float64";
}

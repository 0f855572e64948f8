// The grid's filters: which a column offers, what values they take, and their SQL.
import { isDecimal, isFloat, isNested, isWhole } from "../../rows/columnTypes";
import { quoteName } from "../../sql/quote";

interface TestRule {
  words: string;
  takesValue: boolean;
  sql: (column: string, value: string) => string;
}

const comparing = (words: string, operator: string): TestRule => ({
  words,
  takesValue: true,
  sql: (column, value) => `${column} ${operator} ${value}`,
});
const searching = (words: string, sqlFunction: string): TestRule => ({
  words,
  takesValue: true,
  sql: (column, value) => `${sqlFunction}(lower(CAST(${column} AS TEXT)), lower(${value}))`,
});
const checking = (words: string, suffix: string): TestRule => ({
  words,
  takesValue: false,
  sql: (column) => `${column} ${suffix}`,
});

export const TESTS = {
  contains: searching("contains", "contains"),
  starts: searching("starts with", "starts_with"),
  is: comparing("is", "="),
  not: comparing("is not", "IS DISTINCT FROM"),
  min: comparing("is at least", ">="),
  max: comparing("is at most", "<="),
  over: comparing("is more than", ">"),
  under: comparing("is less than", "<"),
  true: checking("is true", "IS TRUE"),
  false: checking("is false", "IS FALSE"),
  empty: checking("is empty text", "= ''"),
  null: checking("is null", "IS NULL"),
  set: checking("is not null", "IS NOT NULL"),
};
export type Test = keyof typeof TESTS;

export interface Filter {
  column: string;
  test: Test;
  value: string;
}

/** The likeliest comes first. */
export function testsFor(type: string): [Test, ...Test[]] {
  if (type === "text") return ["contains", "starts", "is", "not", "empty", "null", "set"];
  if (type === "bool") return ["true", "false", "null", "set"];
  if (type === "binary") return ["null", "set"];
  if (isNested(type)) return ["contains", "null", "set"];
  if (type === "timestamp") return ["min", "max", "over", "under", "is", "not", "null", "set"];
  return ["is", "not", "min", "max", "over", "under", "null", "set"];
}

interface ValueForm {
  pattern: RegExp;
  advice: string;
}

/** How a value must be written. SQL would round one that is finer than its column. */
export function valueFormOf(type: string): ValueForm | undefined {
  if (isWhole(type)) return { pattern: /^-?\d+$/, advice: "A whole number" };
  if (isFloat(type)) {
    return { pattern: /^-?(\d*\.?\d+(e[+-]?\d+)?|nan|inf(inity)?)$/i, advice: "Such as 12.5" };
  }
  if (isDecimal(type)) {
    const places = /,(\d+)/.exec(type)?.[1] ?? "0";
    return {
      pattern: new RegExp(`^-?\\d+(\\.\\d{0,${places}}0*)?$`),
      advice: `A number with up to ${places} decimal places`,
    };
  }
  if (type === "date") return { pattern: /^\d{4}-\d\d-\d\d$/, advice: "Such as 2025-03-31" };
  if (type === "time") return { pattern: /^\d\d?:\d\d(:[\d.]+)?$/, advice: "Such as 14:30" };
  if (type !== "timestamp") return undefined;
  return {
    pattern: /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:[\d.]+(Z|[+-][\d:]+)?)?)?$/,
    advice: "Such as 2025-03-31 or 2025-03-31 14:30, in UTC",
  };
}

export function describeFilter({ column, test, value }: Filter): string {
  return `${column} ${TESTS[test].words} ${value}`.trimEnd();
}

/** As it stands in the page's address. No column's name holds a colon. */
export function formatFilter({ column, test, value }: Filter): string {
  return `${column}:${test}:${value}`;
}

export function parseFilter(text: string): Filter | undefined {
  const [column = "", test = "", ...value] = text.split(":");
  if (!Object.hasOwn(TESTS, test)) return undefined;
  return { column, test: test as Test, value: value.join(":") };
}

/** The condition that all of them hold; empty if there are none. */
export function conditionOf(filters: Filter[]): { where: string; param: string[] } {
  const param: string[] = [];
  const terms = filters.map(({ column, test, value }, position) => {
    const name = `value${String(position)}`;
    if (TESTS[test].takesValue) param.push(`${name}=${value}`);
    return TESTS[test].sql(quoteName(column), `$${name}`);
  });
  return { where: terms.join(" AND "), param };
}

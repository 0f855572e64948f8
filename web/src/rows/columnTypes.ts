/** A column of an answer. */
export interface Heading {
  name: string;
  type: string;
  alias?: string;
  description?: string;
}

export const isWhole = (type: string): boolean => type.startsWith("int");
export const isFloat = (type: string): boolean => type.startsWith("float");
export const isDecimal = (type: string): boolean => type.startsWith("decimal");
export const isNumber = (type: string): boolean =>
  isWhole(type) || isFloat(type) || isDecimal(type);
export const isMoment = (type: string): boolean => type === "date" || type === "timestamp";
export const isNested = (type: string): boolean => type === "json" || type.startsWith("list");

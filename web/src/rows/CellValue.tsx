import type { ReactNode } from "react";
import classes from "./CellValue.module.css";
import { cellText } from "./exactAnswer";

const CHARACTERS_IN_BRIEF = 200;
const CHARACTERS_IN_FULL = 100_000;

interface CellValueProps {
  value: unknown;
  /** Wrap, where otherwise it keeps to one line. */
  inFull?: boolean;
}

/** Null and empty text get a label each, which no text can be mistaken for. */
export function CellValue({ value, inFull = false }: CellValueProps): ReactNode {
  if (value === null || value === undefined) return <span className={classes.absent}>null</span>;
  if (value === "") return <span className={classes.absent}>empty</span>;
  const whole = cellText(value);
  const most = inFull ? CHARACTERS_IN_FULL : CHARACTERS_IN_BRIEF;
  const text = whole.length > most ? `${whole.slice(0, most)}…` : whole;
  if (inFull) return <bdi className={classes.full}>{text}</bdi>;
  return (
    <bdi className={classes.brief} title={text.length > 30 ? text : undefined}>
      {text.trim() === "" ? text.replace(/\s/g, "␣") : text.replace(/\r\n?|\n/g, "↵")}
    </bdi>
  );
}

// A wide grid draws only the columns that are in sight. Its columns then share one width.
import { type RefObject, useEffect, useState } from "react";

export const WINDOWED_COLUMN_PIXELS = 150;
const MOST_UNWINDOWED = 60;
const COLUMNS_IN_A_STEP = 8;

export interface ColumnWindow {
  isWindowed: boolean;
  /** The position of the first column to draw, and that after the last. */
  start: number;
  end: number;
}

export function useColumnWindow(
  scroller: RefObject<HTMLElement | null>,
  columns: number,
): ColumnWindow {
  const isWindowed = columns > MOST_UNWINDOWED;
  const [start, setStart] = useState(0);
  const [end, setEnd] = useState(2 * COLUMNS_IN_A_STEP);
  useEffect(() => {
    const element = scroller.current;
    if (!element || !isWindowed) return;
    const stepAt = (pixels: number) =>
      Math.floor(pixels / WINDOWED_COLUMN_PIXELS / COLUMNS_IN_A_STEP);
    const follow = () => {
      setStart(Math.max(0, stepAt(element.scrollLeft) - 1) * COLUMNS_IN_A_STEP);
      setEnd((stepAt(element.scrollLeft + element.clientWidth) + 2) * COLUMNS_IN_A_STEP);
    };
    const resizing = new ResizeObserver(follow);
    resizing.observe(element);
    element.addEventListener("scroll", follow);
    return () => {
      resizing.disconnect();
      element.removeEventListener("scroll", follow);
    };
  }, [scroller, isWindowed]);
  if (!isWindowed) return { isWindowed, start: 0, end: columns };
  return { isWindowed, start: Math.min(start, columns), end: Math.min(end, columns) };
}

import type { ReactNode } from "react";
import { formatRelative, formatTime } from "./format";

/** "3 hours ago", with the full time on hover. */
export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at)} style={{ whiteSpace: "nowrap" }}>
      {formatRelative(at)}
    </time>
  );
}

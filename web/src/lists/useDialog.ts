import { type ReactNode, useState } from "react";

interface DialogSlot {
  /** Render it somewhere. */
  dialog: ReactNode;
  show: (dialog: ReactNode) => void;
  close: () => void;
}

/** The one dialog that a list has open. */
export function useDialog(): DialogSlot {
  const [dialog, show] = useState<ReactNode>();
  return { dialog, show, close: () => show(undefined) };
}

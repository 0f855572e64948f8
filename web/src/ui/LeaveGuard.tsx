import { type ReactNode, useEffect } from "react";
import { useBlocker } from "react-router";
import { ConfirmDialog } from "./ConfirmDialog";

/** Has the browser ask before it closes or reloads the page. */
export function useWarningOnClosing(active: boolean): void {
  useEffect(() => {
    if (!active) return;
    const ask = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [active]);
}

/** While it is rendered, leaving the screen must be confirmed. Its children say what is lost. */
export function LeaveGuard({ children }: { children: ReactNode }): ReactNode {
  const blocker = useBlocker(true);
  useWarningOnClosing(true);
  if (blocker.state !== "blocked") return null;
  return (
    <ConfirmDialog
      title="Leave without saving?"
      action="Discard and leave"
      danger
      onSubmit={() => Promise.resolve(blocker.proceed())}
      onClose={blocker.reset}
    >
      {children}
    </ConfirmDialog>
  );
}

// Controls that cannot be used, and say why.
import { Tooltip } from "@mantine/core";
import { cloneElement, type MouseEvent, type ReactElement, type ReactNode } from "react";
import type { Permission } from "../api/types";

type Control = ReactElement<Record<string, unknown>>;

/** With a reason, the button looks disabled and does nothing, but takes focus and tells why. */
export function Locked(props: { reason?: string | false | null; children: Control }): ReactNode {
  if (!props.reason) return props.children;
  return (
    <Tooltip label={props.reason}>
      {cloneElement(props.children, {
        "data-disabled": true,
        "aria-disabled": true,
        onClick: (event: MouseEvent) => event.preventDefault(),
      })}
    </Tooltip>
  );
}

interface PermittedProps {
  needs: Permission;
  /** The `permissions` of the dataset, the collection or the user. */
  held: Permission[];
  children: Control;
}

export function Permitted({ needs, held, children }: PermittedProps): ReactNode {
  const reason = `You need the ${needs} permission here. Ask an owner or an admin.`;
  return <Locked reason={!held.includes(needs) && reason}>{children}</Locked>;
}

import type { ComponentProps, ReactNode } from "react";
import { useWrite } from "../api/useWrite";
import { RowButton } from "../lists/cells";
import { notifyError } from "../ui/notify";

type WriteButtonProps = ComponentProps<typeof RowButton> & { write: () => Promise<unknown> };

/** For a change that needs no confirmation. */
export function WriteButton({ write, ...button }: WriteButtonProps): ReactNode {
  const { mutate, isPending } = useWrite(write);
  return (
    <RowButton
      loading={isPending}
      onClick={() => mutate(undefined, { onError: notifyError })}
      {...button}
    />
  );
}

import { Modal, type ModalProps } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";

/** A menu's item is gone by the time that its dialog closes, so the menu's button stands for it. */
function opener(): Element | null {
  const menuButton = document.activeElement
    ?.closest("[role=menu]")
    ?.getAttribute("aria-labelledby");
  return menuButton ? document.getElementById(menuButton) : document.activeElement;
}

/** A modal that is open for as long as it is rendered, and then gives the focus back. */
export function Dialog(props: Omit<ModalProps, "opened">): ReactNode {
  const [origin] = useState(opener);
  useEffect(
    () => () => {
      if (origin instanceof HTMLElement) origin.focus({ preventScroll: true });
    },
    [origin],
  );
  return <Modal opened returnFocus={false} {...props} />;
}

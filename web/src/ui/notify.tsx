// Passing messages in the corner of the screen.
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { refusalOf } from "../api/error";
import { Prose } from "./states";

const closeButtonProps = { "aria-label": "Dismiss" };

export function notifyDone(message: string): void {
  notifications.show({ message, role: "status", closeButtonProps });
}

/** For news that may come while the user looks elsewhere. It stays until it is dismissed. */
export function notifyLasting(message: (dismiss: () => void) => ReactNode): void {
  const id: string = notifications.show({
    message: message(() => notifications.hide(id)),
    role: "status",
    autoClose: false,
    closeButtonProps,
  });
}

/** For a failure that has no dialog or form to be shown in. */
export function notifyError(error: unknown): void {
  const { message, hint } = refusalOf(error);
  notifications.show({
    color: "red",
    title: <Prose>{message}</Prose>,
    message: <Prose>{hint}</Prose>,
    autoClose: 15_000,
    closeButtonProps,
  });
}

import { execFileSync } from "node:child_process";
import type { LaunchOptions } from "@playwright/test";

// The headless shell is the same engine with no window around it, at about half the cost.
const FIND =
  "command -v chromium-headless-shell || command -v chromium || command -v chromium-browser";

/** For the system's own Chromium, kept off the network. */
export const launchOptions: LaunchOptions = {
  executablePath: execFileSync("sh", ["-c", FIND], { encoding: "utf8" }).trim(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/chromium.ts";

export default defineConfig({
  testDir: "e2e",
  outputDir: "../build/web/test-results",
  reporter: "list",
  fullyParallel: true,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions,
    viewport: { width: 1366, height: 768 },
    actionTimeout: 30_000,
    timezoneId: "UTC",
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
  },
});

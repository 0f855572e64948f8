// What journeys do with the app's controls.
import type { Page } from "@playwright/test";

/** Picks an option of a select. */
export async function choose(page: Page, field: string, option: string): Promise<void> {
  await page.getByRole("combobox", { name: field }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

/** Presses a button of the open dialog. */
export function submit(page: Page, name: string): Promise<void> {
  return page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
}

// Reading grids, editors and downloads as a person would.
import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";

/** A CSV file of `count` rows, for which `row` gives the cells, counting from 1. */
export function csv(header: string, count: number, row: (n: number) => unknown[]): string {
  return [header, ...Array.from({ length: count }, (_, n) => row(n + 1).join(","))].join("\n");
}

/** The cells of one column of the grid called `label`, counting columns from 1. */
export function column(page: Page, label: string, position: number): Locator {
  const grid = page.getByRole("table", { name: label, exact: true });
  return grid.locator(`tbody td:nth-of-type(${position})`);
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export async function runSql(page: Page, sql: string): Promise<void> {
  await page.getByRole("textbox", { name: "SQL" }).fill(sql);
  await page.keyboard.press("Control+Enter");
}

/** The text of the file that an item of a download menu saves. */
export async function downloaded(page: Page, menu: string, item: string): Promise<string> {
  await button(page, menu).click();
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: item }).click();
  return readFile(await (await saving).path(), "utf8");
}

export function scrollsSideways(page: Page): Promise<boolean> {
  return page.evaluate(() =>
    [document.documentElement, document.querySelector("main")!].some(
      (element) => element.scrollWidth > element.clientWidth,
    ),
  );
}

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { button, column, downloaded } from "./support/grid.ts";
import { example, expect, expectAccessible, type Person, test } from "./support/index.ts";

async function loadOrders(owner: Person): Promise<void> {
  const structure = JSON.parse(readFileSync(example("orders.structure.json"), "utf8"));
  await owner.call("POST /datasets", { name: "orders", structure });
  await owner.load("orders", readFileSync(example("orders.csv")));
}

async function choose(page: Page, name: string, content: string | Buffer): Promise<void> {
  const file = { name, mimeType: "text/plain", buffer: Buffer.from(content) };
  await page.getByLabel("Files to upload").setInputFiles(file);
}

test("an upload initialises a dataset, and the next merges with it", async ({ page, owner }) => {
  await owner.call("POST /datasets", { name: "shops" });
  await owner.open(page, "/datasets/shops/data");
  const dialog = page.getByRole("dialog");
  await button(page, "Upload").click();
  await choose(page, "shops.csv", "Shop No;Town;Size\n1;Leeds;?\n2;York;40\n");
  await expect(column(page, "First rows", 2)).toHaveText(["Leeds", "York"]);
  await dialog.getByRole("tab", { name: "Reading options" }).click();
  await expect(dialog.getByLabel("Delimiter")).toHaveAttribute("placeholder", "Detected: ;");
  await dialog.getByRole("combobox", { name: "Text to read as null" }).fill("?");
  await page.keyboard.press("Enter");
  await expectAccessible(page);
  await dialog.getByRole("tab", { name: "Columns and key" }).click();
  await dialog.getByLabel("Name of Shop No").fill("id");
  await dialog.getByLabel("Shop No is in the key").check();
  await expectAccessible(page);
  await button(dialog, "Initialise and upload").click();
  await expect(dialog).toContainText("shops is now at version 1, with 2 rows");
  await button(dialog, "Done").click();
  await expect(column(page, "Rows", 3)).toHaveText(["null", "40"]);
  expect((await owner.call("GET /datasets/shops")).structure.key).toEqual(["id"]);

  await button(page, "Upload").click();
  await choose(page, "more.csv", "id,Town,phone\n2,Hull,01482\n");
  await expect(dialog.getByRole("group", { name: "New columns" })).toContainText("phone");
  await expect(dialog.getByRole("group", { name: "Missing columns" })).toContainText("Size");
  await expectAccessible(page);
  await dialog.getByLabel("Leave them blank").check();
  await button(dialog, "Try with “Mode: upsert”").click();
  await expect(dialog.getByRole("radio", { name: "Upsert" })).toBeChecked();
  await button(dialog, "Merge and upload").click();
  await expect(dialog.getByRole("group", { name: "updated" })).toHaveText("Updated1");
  await button(dialog, "Done").click();
  await expect(column(page, "Rows", 4)).toHaveText(["null", "01482"]);
});

test("a refused upload shows its bad rows, and offers them as a file", async ({ page, owner }) => {
  await loadOrders(owner);
  await owner.open(page, "/datasets/orders/data");
  const dialog = page.getByRole("dialog");
  await button(page, "Upload").click();
  await choose(page, "bad.csv", readFileSync(example("orders_bad.csv")));
  await expect(dialog.getByRole("group", { name: "Conflicting columns" })).toContainText("amount");
  await expect(dialog.getByRole("region", { name: "Bad rows" })).toContainText("12.505");
  await expect(button(dialog, "Upload")).toBeDisabled();
  await expectAccessible(page);
  const file = await downloaded(page, "Download the bad rows", "Exact CSV");
  expect(file.match(/^\d+/gm)).toEqual(["1012", "1013", "1014"]);

  await button(dialog, "Choose other files").click();
  await choose(page, "update.csv", readFileSync(example("orders_update.csv")));
  await dialog.getByRole("radio", { name: "Replace" }).check();
  await button(dialog, "Upload").click();
  await expect(dialog).toContainText("orders is now at version 2, with 5 rows");
});

test("sample data is previewed, and an upload link is made", async ({ page, owner }) => {
  await loadOrders(owner);
  await owner.open(page, "/datasets/orders/data");
  await button(page, "Sample data").click();
  await page.getByLabel("Number of rows").fill("3");
  await page.getByLabel("Overwrite the 8 stored rows").check();
  const overwrite = button(page, "Overwrite with 3 sample rows…");
  await expect(overwrite).toBeEnabled();
  const previewed = await column(page, "Sample rows", 5).allInnerTexts();
  await expectAccessible(page);
  await overwrite.click();
  await expect(page.getByRole("dialog")).toContainText("Its 8 rows will give way");
  expect(await owner.rows("SELECT count(*) FROM orders")).toEqual([[8]]);
  await button(page, "Overwrite").click();
  await expect(page.getByText("Rows 1–3 of 3")).toBeVisible();
  await expect(column(page, "Rows", 5)).toHaveText(previewed);

  await button(page, "Upload link").click();
  await page.getByLabel("Megabytes").fill("2");
  await expectAccessible(page);
  await button(page, "Make link").click();
  const link = new URL(await page.getByLabel("Page for people").inputValue());
  const state = await owner.call(`GET /upload-links/${link.hash.slice(1)}`);
  expect(state).toMatchObject({ dataset: "orders", bytes_left: 2 * 1024 * 1024 });
});

test("an object dataset lists, gives and removes its files", async ({ page, owner }) => {
  await owner.call("POST /datasets", { name: "papers", kind: "object" });
  await owner.open(page, "/datasets/papers/data");
  await expect(page.getByText("No files yet")).toBeVisible();
  await button(page, "Upload").click();
  await choose(page, "terms & notes.txt", "Net 30.");
  await button(page.getByRole("dialog"), "Upload").click();
  await button(page, "Done").click();
  await expect(page.getByRole("row", { name: "terms & notes.txt 7 bytes" })).toBeVisible();
  await expectAccessible(page);
  const saving = page.waitForEvent("download");
  await button(page, "Download terms & notes.txt").click();
  expect(readFileSync(await (await saving).path(), "utf8")).toBe("Net 30.");
  await button(page, "Remove terms & notes.txt").click();
  await button(page, "Remove").click();
  await expect(page.getByText("No files yet")).toBeVisible();
});

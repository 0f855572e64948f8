import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { button, column } from "./support/grid.ts";
import { expect, expectAccessible, type Person } from "./support/index.ts";
import { orders, test } from "./support/lake.ts";
import { choose, submit } from "./support/steps.ts";

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });
const row = (page: Page, text: string) => page.getByRole("row").filter({ hasText: text });
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

async function addScanned(owner: Person, location: string): Promise<void> {
  await owner.call("POST /sources", { name: "lake", location });
  await owner.call("POST /sources/lake/scans", {});
}

test("a folder is scanned, browsed, queried and loaded", async ({ page, owner, lake }) => {
  await owner.open(page, "/catalog");
  await button(page, "Add source").click();
  await field(page, "Name").fill("lake");
  await field(page, "Address").fill(lake.folder);
  await submit(page, "Add source");
  await expect(page.getByRole("group", { name: "Profile" })).toContainText("Done");
  await expect(column(page, "Problems", 1)).toContainText(["crm/broken.csv"]);
  await expectAccessible(page);
  await button(page, "Settings").click();
  await field(page, "Schedule").fill("0 3 * * *");
  await submit(page, "Save");
  await expect(page.getByRole("region", { name: "Found" })).toContainText("0 3 * * * (UTC)");

  await tab(page, "Browse").click();
  await expect(column(page, "Resources", 1)).toHaveText(["archive", "crm", "returns", "sales"]);
  await choose(page, "Type", "File set");
  await expect(column(page, "Resources", 5)).toHaveText(["30", "30"]);
  await link(page, "sales").click();
  await expect(row(page, "month")).toContainText("From the folders' names");
  await tab(page, "View as list").click();
  await expect(column(page, "Resources", 1)).toHaveText([/month=1/, /month=2/, /month=3/]);
  await tab(page, "Rows").click();
  await expect(page.getByText("Rows 1–25 of 30")).toBeVisible();
  await button(page, "Load into a dataset").click();
  await field(page, "Name").fill("sales");
  await submit(page, "Save dataset");
  await expect(page).toHaveURL(/datasets\/sales\/data/);
  expect(await owner.rows("SELECT count(*), max(month) FROM sales")).toEqual([[30, 3]]);

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search for" }).fill("2023");
  await page.getByRole("option", { name: "lake/archive/2023.csv" }).click();
  await link(page, "archive").click();
  lake.write("archive/2024.csv", orders(950));
  await button(page, "Refresh").click();
  await expect(row(page, "2024.csv")).toContainText("Awaits a scan");
  await link(page, "2023.csv").click();
  await link(page, "Query in place").click();
  await button(page, "Run").click();
  await expect(column(page, "Answer", 1).first()).toHaveText("901");
  await expect(page.getByText("From lake (in place)")).toBeVisible();

  await link(page, "Jobs").click();
  await expect(row(page, "Scan").getByRole("group", { name: "List" })).toContainText("Done");
  await page.goto("/datasets/lake/history");
  await expect(page).toHaveURL(/catalog\/lake\/overview/);
});

test("tags are decided and masked, and findings exported", async ({ page, owner, lake }) => {
  await addScanned(owner, lake.folder);
  await owner.load("staff", "id,mail\n1,a@example.org\n2,b@example.org\n3,c@example.org\n");
  const analyst = await owner.addUser("analyst");
  await owner.open(page, "/catalog/glossary");
  await button(page, "Add tag").click();
  await field(page, "Tag").fill("customer");
  await submit(page, "Save tag");
  await button(page, "Mask a tag").click();
  await choose(page, "User or group", "analyst");
  await choose(page, "Tag", "email");
  await submit(page, "Save mask");
  await expect(column(page, "Masked tags", 3)).toHaveText(["Shown as null"]);

  await tab(page, "Tags").click();
  await button(row(page, "phone"), "Reject").click();
  await expect(column(page, "Tags", 3)).toHaveText(["email"]);
  await link(page, "lake/crm/customers.csv").click();
  await expect(row(page, "email")).toContainText("email?");
  await expectAccessible(page);
  await button(page, "Accept email for email").click();
  await button(page, "Tag customer_id").click();
  await choose(page, "Tag", "customer");
  await submit(page, "Add tag");
  await expect(button(page, "Take customer off customer_id")).toBeVisible();

  await link(page, "lake").click();
  await tab(page, "Virtual folders").click();
  await expect(row(page, "Everything")).toContainText("Root");
  await button(page, "Add virtual folder").click();
  await field(page, "Name").fill("people");
  await field(page, "Include").fill("crm");
  await field(page, "Exclude").fill("**/broken.*");
  await submit(page, "Save folder");
  await expect(column(page, "Resources", 1)).toHaveText(["crm"]);
  await tab(page, "Sharing and permissions").click();
  await button(page, "Share").click();
  await choose(page, "User or group", "analyst");
  await submit(page, "Share");
  await tab(page, "Data access policy").click();
  await button(page, "Add policy").click();
  await choose(page, "User or group", "analyst");
  await choose(page, "Hidden", "phone");
  await page.keyboard.press("Tab");
  await submit(page, "Save policy");
  await expect(column(page, "Policies", 2)).toHaveText(["Hidden: phone"]);
  expect(await analyst.rows('FROM "people/crm/customers.csv" LIMIT 1')).toEqual([[1, null]]);

  await page.goto("/datasets/staff/tags");
  await button(page, "Suggest tags").click();
  await button(page, "Accept email for mail").click();
  await expect(button(page, "Take email off mail")).toBeVisible();

  await analyst.open(page, "/catalog/resources");
  await expect(column(page, "Resources", 1)).toHaveText(["people/crm/customers.csv"]);
  await button(page, "Export findings").click();
  await choose(page, "Properties", "path");
  await page.keyboard.press("Tab");
  await submit(page, "Export");
  await link(page, "Open Exports").click();
  await expect(column(page, "Exports", 2)).toHaveText(["Findings"]);
  const saving = page.waitForEvent("download");
  await button(page, "Download").click();
  const text = await readFile(await (await saving).path(), "utf8");
  expect(text.trim().split(/\r?\n/)).toEqual(["path", "crm/customers.csv"]);
});

test("resources are linked, and joined as a data object", async ({ page, owner, lake }) => {
  await addScanned(owner, lake.folder);
  await owner.open(page, "/catalog/linked");
  await button(page, "Add linked dataset").click();
  await field(page, "Name").fill("orders");
  await choose(page, "Add a member", "lake/returns");
  await field(page, "Patterns").fill("lake/archive/*.csv");
  await submit(page, "Save");
  await expect(page.getByRole("region", { name: "Details" })).toContainText("40 records, 3 fields");
  await button(page, "Edit reported schema").click();
  await field(page, "Name of amount").fill("total");
  await submit(page, "Save schema");
  await expect(row(page, "total")).toContainText("amount Differs");
  await tab(page, "Members").click();
  await link(page, "lake/archive/2023.csv").click();
  await expect(column(page, "Fields", 6)).toHaveText(["10", "10", "10"]);

  await link(page, "Catalog").first().click();
  await tab(page, "Data objects").click();
  await button(page, "Add data object").click();
  await field(page, "Name").fill("buyers");
  await choose(page, "Add a member", "orders");
  await choose(page, "Add a member", "lake/crm/customers.csv");
  const suggested = page.getByLabel("orders.customer_id = customers.customer_id");
  await expect(suggested).not.toBeChecked();
  await choose(page, "Field 1", "orders.order_id");
  await choose(page, "Equal to 1", "customers.customer_id");
  await button(page, "Add join").click();
  await expectAccessible(page);
  await submit(page, "Save");
  await expect(page).toHaveURL(/catalog\/buyers/);
  await expect(page.getByRole("region", { name: "Join graph" })).toContainText("customer_id?");
  await tab(page, "Profile").click();
  await expect(page.getByText("Its joins give 0 records.")).toBeVisible();
  await button(page, "Edit joins").click();
  await page.getByLabel("orders.order_id = customers.customer_id").click();
  await suggested.check();
  await submit(page, "Save");
  await expect(row(page, "100%").getByRole("cell")).toHaveText([/customer_id/, "40", "40", "100%"]);

  await page.goto("/search?q=buyers");
  await link(page, "buyers").click();
  await button(page, "Actions for buyers").click();
  await page.getByRole("menuitem", { name: "Move to the trash" }).click();
  await submit(page, "Move to the trash");
  await link(page, "Trash").click();
  await expect(row(page, "buyers")).toContainText("Data object");
});

import type { Page } from "@playwright/test";
import { button, column, runSql } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";
import { addOrder, openShop } from "./support/shop.ts";
import { choose, submit } from "./support/steps.ts";

const BY_TOWN =
  "SELECT customers.town AS town, sum(amount) AS total FROM orders GROUP BY 1 ORDER BY 1";

async function saveAs(page: Page, way: string): Promise<void> {
  await button(page, "Save as").click();
  await page.getByRole("menuitem", { name: new RegExp(`^${way}`) }).click();
}

const nameField = (page: Page) => page.getByRole("textbox", { name: "Name" });
const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });

test("an answer becomes a private dataset, or a load into one", async ({ page, owner }) => {
  await openShop(owner);
  const editor = await owner.addUser("editor", "editor");
  const analyst = await owner.addUser("analyst", "viewer");
  await editor.open(page, "/sql");
  await runSql(page, BY_TOWN);
  await expect(page.getByText("1 row of orders has no match in customers")).toBeVisible();
  await saveAs(page, "Dataset");
  await nameField(page).fill("totals");
  await submit(page, "Save dataset");
  await expect(page.getByText("3 rows · version 1")).toBeVisible();
  await expect(page.getByText("Private", { exact: true })).toBeVisible();
  await expect(analyst.rows("FROM totals")).rejects.toThrow("not_found");

  await button(page, "SQL scratchpad").click();
  await runSql(page, "FROM dataset WHERE town = 'York'");
  await saveAs(page, "Dataset");
  await page.getByText("Load into a dataset").click();
  await choose(page, "Dataset", "totals");
  await page.getByRole("radio", { name: "Replace" }).check();
  await expectAccessible(page);
  await submit(page, "Load");
  await expect(page.getByText("1 row · version 2")).toBeVisible();
  expect(await editor.rows("FROM totals")).toEqual([["York", "7.00"]]);
});

test("a pinned view stays until it is edited, and can be trashed", async ({ page, owner }) => {
  await openShop(owner);
  await owner.open(page, "/sql");
  await runSql(page, BY_TOWN);
  await saveAs(page, "View");
  await addOrder(owner);
  await nameField(page).fill("by_town");
  await page.getByRole("radio", { name: "Pinned to versions" }).check();
  await page.getByRole("textbox", { name: "Version of orders" }).fill("1");
  await submit(page, "Save view");
  await expect(page.getByText("Pinned", { exact: true })).toBeVisible();
  await expect(column(page, "Answer", 2)).toHaveText(["14.75", "7.00", "1.00"]);
  await tab(page, "Definition").click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("orders at version 1");
  await expect(page.getByRole("textbox", { name: "Query" })).toHaveText(BY_TOWN);
  await expectAccessible(page);

  await tab(page, "Rows").click();
  await button(page, "Edit query").click();
  await page.getByRole("textbox", { name: "SQL" }).fill("SELECT count(*), sum(amount) FROM orders");
  await submit(page, "Save view");
  await expect(column(page, "Answer", 2)).toHaveText(["22.75"]);
  await button(page, "Edit query").click();
  await page.getByRole("radio", { name: "Pinned to a moment" }).check();
  await page.getByLabel("Moment", { exact: true }).fill("2999-01-01T12:00");
  await submit(page, "Save view");
  await expect(page.getByRole("alert")).toContainText("a moment that has not come");
  await page.getByRole("radio", { name: "Always the latest data" }).check();
  await submit(page, "Save view");
  await expect(column(page, "Answer", 2)).toHaveText(["42.75"]);
  await tab(page, "Sharing and permissions").click();
  await expect(page.getByRole("table", { name: "Who has access" })).toContainText("owner");

  await button(page, "Actions for by_town").click();
  await page.getByRole("menuitem", { name: "Move to the trash" }).click();
  await submit(page, "Move to the trash");
  await expect(page.getByRole("heading", { name: "All datasets" })).toBeVisible();
  await page.getByRole("link", { name: "Trash" }).click();
  await button(page.getByRole("row", { name: "by_town View" }), "Restore").click();
  await expect(page.getByText("The trash is empty")).toBeVisible();
  await page.getByRole("link", { name: "Datasets" }).click();
  await page.getByRole("link", { name: "by_town" }).click();
  await expect(page).toHaveURL(/\/views\/by_town$/);
});

test("a derived dataset is approved, falls behind, fails and is rebuilt", async ({
  page,
  owner,
}) => {
  await openShop(owner);
  await owner.open(page, "/sql");
  await runSql(page, "SELECT id, amount FROM orders");
  await saveAs(page, "Derived dataset");
  await nameField(page).fill("amounts");
  await page.getByRole("textbox", { name: "Row limit" }).fill("4");
  await page.getByRole("checkbox", { name: "Leave it for someone else" }).check();
  await submit(page, "Send for approval");
  await expect(page.getByRole("heading", { name: "amounts" })).toBeVisible();
  await page.getByRole("link", { name: "Approvals" }).click();
  await expect(page.getByRole("heading", { name: "Approvals" })).toBeVisible();
  await button(page.getByRole("article", { name: "amounts" }), "Approve").click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();

  await addOrder(owner);
  await page.goto("/datasets/amounts/schema");
  await expect(page.getByText("It is behind its inputs")).toBeVisible();
  await expect(page.getByText("Its query gives its columns.")).toBeVisible();
  await tab(page, "Data").click();
  await expect(page.getByRole("alert")).toContainText("more than its limit of 4 rows");
  await expect(button(page, "Download")).toBeVisible();
  await expect(button(page, "Upload")).toHaveCount(0);

  await tab(page, "Overview").click();
  const derivation = page.getByRole("region", { name: "Derivation" });
  await expect(derivation).toContainText("orders at version 1");
  await expectAccessible(page);
  await button(page, "Change row limit").click();
  await page.getByRole("textbox", { name: "Row limit" }).fill("250000");
  await submit(page, "Save and rebuild");
  await expect(derivation).toContainText("orders at version 2");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await addOrder(owner, 6);
  await button(page, "Rebuild").click();
  await expect(derivation).toContainText("orders at version 3");

  await tab(page, "Version history").click();
  await button(page, "More for version 1").click();
  await expect(page.getByRole("menuitem")).toHaveText(["Show its changes", "Name"]);
});

test("a policy limits a view and a metric, and bars a derived dataset", async ({ page, owner }) => {
  await openShop(owner);
  await owner.call("PUT /views/by_town", { sql: BY_TOWN });
  await owner.call("PUT /derived/totals", { sql: BY_TOWN });
  await owner.call("PUT /metrics/revenue", { dataset: "orders", expression: "sum(amount)" });
  const analyst = await owner.addUser("analyst", "viewer");
  await owner.call("PUT /datasets/orders/policies", { user: "analyst", filter: "customer_id = 2" });
  await analyst.open(page, "/views/by_town");
  await expect(column(page, "Answer", 2)).toHaveText(["7.00"]);
  await expect(button(page, "Edit query")).toHaveCount(0);
  await tab(page, "Definition").click();
  await expect(page.getByRole("region", { name: "Query" })).toContainText("shown only to those");
  await page.goto("/metrics/revenue");
  await expect(page.getByRole("group", { name: "Total" })).toHaveText("7.00");
  await page.goto("/datasets/totals/data");
  await expect(page.getByRole("alert")).toContainText("a policy limits what you see");
});

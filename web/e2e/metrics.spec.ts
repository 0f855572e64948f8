import { button, column } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";
import { addOrder, openShop } from "./support/shop.ts";
import { choose, submit } from "./support/steps.ts";

const REVENUE = { dataset: "orders", expression: "sum(amount)", unit: "GBP" };

test("a metric is proposed, approved and redefined", async ({ page, owner }) => {
  await openShop(owner);
  const editor = await owner.addUser("editor", "editor");
  await editor.open(page, "/metrics/all");
  await button(page, "Define a metric").click();
  await page.getByRole("textbox", { name: "Name" }).fill("revenue");
  await choose(page, "Dataset", "orders");
  await page.getByRole("textbox", { name: "Aggregate" }).fill("amount");
  await submit(page, "Send for approval");
  await expect(page.getByRole("alert")).toContainText("aggregate");
  await expectAccessible(page);
  await page.getByRole("textbox", { name: "Aggregate" }).fill("sum(amount)");
  await page.getByRole("textbox", { name: "Unit" }).fill("GBP");
  await submit(page, "Send for approval");
  await expect(page.getByText("It is not approved")).toBeVisible();

  await owner.open(page, "/approvals");
  const proposal = page.getByRole("article", { name: "revenue" });
  await expect(proposal).toContainText("sum(amount) over orders");
  await button(proposal, "Approve").click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  await page.getByRole("link", { name: "Metrics" }).click();
  await page.getByRole("link", { name: "revenue" }).click();
  const total = page.getByRole("group", { name: "Total" });
  await expect(total).toHaveText("22.75 GBP");

  await button(page, "Redefine").click();
  await page.getByRole("textbox", { name: "Filter" }).fill("customers.town = 'Leeds'");
  await submit(page, "Save metric");
  await expect(total).toHaveText("14.75 GBP");
});

test("a viewer asks by a related column, period, filter and version", async ({ page, owner }) => {
  await openShop(owner);
  await addOrder(owner);
  await owner.call("PUT /metrics/revenue", REVENUE);
  const analyst = await owner.addUser("analyst", "viewer");
  await analyst.open(page, "/");
  await page.getByRole("link", { name: "revenue" }).click();
  await choose(page, "By", "customers.town");
  await page.keyboard.press("Escape");
  await expect(column(page, "Answer", 2)).toHaveText(["14.75", "27.00", "1.00"]);
  await expect(page.getByText("1 row of orders has no match in customers")).toBeVisible();
  const chart = page.getByRole("figure");
  await expect(chart.locator(".recharts-bar-rectangle")).toHaveCount(3);
  await expect(button(page, "Redefine")).toHaveCount(0);

  await page.getByRole("combobox", { name: "Period" }).selectOption("Month");
  await button(page, "Filter").click();
  await page.getByLabel("Column", { exact: true }).selectOption("customers.town");
  await page.getByLabel("Value").fill("york");
  await button(page, "Add filter").click();
  await expect(column(page, "Answer", 2)).toHaveText(["2025-02-01", "2025-03-01"]);
  await expect(chart.locator(".recharts-line-dot")).toHaveCount(2);
  await expectAccessible(page);

  await page.getByRole("textbox", { name: "Version" }).fill("1");
  await page.reload();
  await expect(column(page, "Answer", 3)).toHaveText(["7.00"]);
});

test("a change of structure retires the metric in its way", async ({ page, owner }) => {
  await openShop(owner);
  await owner.call("PUT /metrics/revenue", REVENUE);
  await owner.call("PUT /metrics/order_count", { dataset: "orders", expression: "count(*)" });
  await owner.open(page, "/datasets/orders/schema");
  await button(page, "Remove amount").click();
  await button(page, "Review and save").click();
  await expect(page.getByRole("alert")).toContainText("would break the metric revenue");
  await expect(page.getByRole("checkbox", { name: "Retire" })).toHaveCount(1);
  await page.getByRole("checkbox", { name: "Retire revenue" }).check();
  await expect(page.getByText("Retire the metric revenue.")).toBeVisible();
  await submit(page, "Apply changes");
  await expect(page.getByText("Saved as structure version")).toBeVisible();
  await page.goto("/trash");
  await expect(column(page, "Trashed datasets", 1)).toHaveText(["revenue"]);
});

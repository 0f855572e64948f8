import { button } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

test("search forgives a typo, narrows by facets, and opens its hits", async ({ page, owner }) => {
  await owner.load("invoices", "id,postcode\n1,LS1\n", { key: "id" });
  await owner.load("payments", "id,invoice_id\n1,1\n");
  await owner.call("PATCH /datasets/payments", { tags: ["finance"] });
  await owner.call("PUT /entities/bill", { dataset: "invoices", alias: "Sent invoice" });
  await owner.open(page, "/sql");
  await page.getByRole("textbox", { name: "SQL" }).press("Control+k");
  await page.getByRole("combobox", { name: "Search for" }).fill("paymnets");
  await expect(page.getByRole("option").first()).toContainText("payments");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/datasets\/payments\/overview/);

  await page.keyboard.press("Meta+k");
  await page.getByRole("combobox", { name: "Search for" }).fill("invoice");
  await expect(page.getByRole("option")).toHaveCount(4);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  const hits = page.getByRole("list", { name: "Results" }).getByRole("link");
  await expect(hits).toHaveCount(3);
  await page.getByRole("button", { name: "finance" }).click();
  await expect(hits).toHaveText(["payments"]);
  await expect(page.getByRole("main")).toContainText("column invoice_id");
  await expectAccessible(page);
  await button(page, "Clear filters").click();
  await page.getByRole("button", { name: "Entity" }).click();
  await expect(hits).toHaveText(["Sent invoice"]);
  await hits.click();
  await expect(page.getByRole("complementary").getByRole("heading")).toHaveText("Sent invoice");

  const viewer = await owner.addUser("analyst", "viewer", { dataset: "invoices" });
  await viewer.open(page, "/search?q=invoice");
  await expect(hits).toHaveText(["invoices"]);
  await page.getByRole("searchbox").fill("payments");
  await expect(page.getByText("Nothing that you can see matches")).toBeVisible();
  await button(page, "Search").click();
  await page.getByRole("combobox", { name: "Search for" }).press("Escape");
  await expect(button(page, "Search")).toBeFocused();
});

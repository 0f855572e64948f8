import { button, column } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

test("lineage leads from files to what is built, with the versions", async ({ page, owner }) => {
  await owner.load("orders", "id,amount\n1,5\n", { file_name: "march.csv" });
  await owner.call("PUT /views/first_month", { sql: "FROM orders", pin: true });
  await owner.load("orders", "id,amount\n2,7\n", { file_name: "april.csv" });
  await owner.call("PUT /derived/totals", { sql: "SELECT max(amount) AS most FROM orders" });
  await owner.open(page, "/datasets/orders/used-by");
  await expect(column(page, "Views", 1)).toHaveText(["first_month"]);
  await expect(column(page, "Derived datasets", 1)).toHaveText(["totals"]);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Lineage" }).click();
  const graph = page.getByRole("region", { name: "Lineage graph" });
  for (const text of ["march.csv", "april.csv", "made v2", "reads v1", "v2 made v1"]) {
    await expect(graph.getByText(text, { exact: true })).toBeInViewport();
  }
  await expect(graph.getByRole("link", { name: "first_month" })).toHaveAttribute(
    "href",
    "/views/first_month",
  );
  await expectAccessible(page);

  // The keyboard's focus brings a box back into view.
  const box = graph.getByRole("link", { name: "totals" });
  await page.setViewportSize({ width: 820, height: 768 });
  await expect(box).not.toBeInViewport({ ratio: 0.9 });
  await button(page, "Zoom in").press("Enter");
  await box.focus();
  await expect(box).toBeInViewport({ ratio: 0.9 });

  await page.getByText("List", { exact: true }).click();
  const step = page.getByRole("row").filter({ hasText: "totals" });
  await expect(step.getByRole("cell")).toHaveText([/^orders/, "2", /^totals/, "1"]);
  await step.getByRole("link", { name: "totals" }).click();
  await expect(page).toHaveURL(/datasets\/totals\/overview/);
});

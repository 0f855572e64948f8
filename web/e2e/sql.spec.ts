import { button, column, runSql } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

const ORDERS = "id,customer_id,amount\n1,1,10.50\n2,1,4.25\n3,2,7.00\n";

test("the editor opens stored SQL, and joins datasets", async ({ page, owner }) => {
  await owner.load("orders", ORDERS);
  await owner.load("customers", "customer_id,town\n1,Leeds\n2,York\n");
  await owner.call("POST /datasets", { name: "by_town", kind: "code" });
  const sql = `-- Does not update anything.
SELECT town, sum(amount) AS total
FROM orders JOIN customers USING (customer_id)
GROUP BY town ORDER BY town`;
  await owner.load("by_town", sql, { file_name: "by_town.sql" });
  const analyst = await owner.addUser("analyst", "viewer");
  await analyst.open(page, "/sql?code=by_town");
  await button(page, "Run").click();
  await expect(column(page, "Answer", 2)).toHaveText(["14.75", "7.00"]);
  await expectAccessible(page);

  const editor = page.getByRole("textbox", { name: "SQL" });
  await editor.fill("FROM customers SELECT ");
  await editor.pressSequentially("customers.to");
  await expect(page.getByRole("option", { name: "town" })).toBeVisible();
  await runSql(page, "DELETE FROM orders");
  await expect(page.getByRole("alert")).toContainText("write");
  await expect(button(page, "Confirm edit")).toHaveCount(0);
});

test("an edit shows its counts, and is made only while they hold", async ({ page, owner }) => {
  await owner.load("orders", ORDERS, { key: "id" });
  await owner.open(page, "/sql");
  await runSql(page, "UPDATE orders SET amount = 1.005 WHERE id = 1");
  await expect(page.getByRole("region", { name: "Bad rows" })).toContainText("1.005");

  await runSql(page, "WITH one AS (SELECT 1) DELETE FROM orders WHERE customer_id IN (FROM one)");
  const removed = page.getByRole("group", { name: "removed" });
  await expect(removed).toHaveText("Removed2");
  await expectAccessible(page);

  await owner.load("orders", "id,customer_id,amount\n4,1,3.00\n");
  await button(page, "Confirm edit").click();
  await expect(page.getByText("orders has changed since these counts")).toBeVisible();
  expect(await owner.rows("SELECT count(*) FROM orders")).toEqual([[4]]);

  await button(page, "Review again").click();
  await expect(removed).toHaveText("Removed3");
  await button(page, "Confirm edit").click();
  await expect(page.getByText("orders is now at version 3, with 1 row.")).toBeVisible();
  expect(await owner.rows("SELECT id FROM orders")).toEqual([[3]]);
});

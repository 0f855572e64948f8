import { execFileSync } from "node:child_process";
import { button, csv } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

const ORDERS = csv("id,placed_on,status,amount,note", 40, (n) => [
  n,
  `2025-03-${10 + (n % 15)}`,
  n % 4 ? "shipped" : "open",
  `${n * n}.50`,
  n % 2 ? "" : `note ${n}`,
]);

test("the overview describes a dataset, and its metadata is edited", async ({ page, owner }) => {
  await owner.load("orders", ORDERS, { key: "id" });
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await owner.open(page, "/datasets/orders");
  await expect(page).toHaveURL(/\/orders\/overview$/);
  await expect(page.getByRole("region", { name: "Details" })).toContainText("40 rows, 5 columns");
  const profile = (name: string) => page.getByRole("group", { name, exact: true });
  await expect(profile("status").getByRole("listitem")).toHaveText(["shipped30", "open10"]);
  await expect(profile("amount").getByRole("img")).toHaveAccessibleName(/from 1.50 to 1600.50/);
  await expect(profile("note")).toContainText("50% blank");

  await button(page, "Copy id").click();
  const { id, location } = await owner.call("GET /datasets/orders");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(id);

  await button(page, "Edit").click();
  await page.getByLabel("Alias").fill("Web <b>orders</b>");
  await page.getByLabel("Description").fill("<img src=x> from the shop");
  await page.getByRole("combobox", { name: "Tags" }).fill("sales");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Web <b>orders</b>");
  await expect(page.getByText("<img src=x> from the shop")).toBeVisible();
  await expect(button(page, "Edit")).toBeVisible();
  expect((await owner.call("GET /datasets/orders")).tags).toEqual(["sales"]);
  await expectAccessible(page);

  const snippet = page.getByRole("region", { name: "Open it from elsewhere" }).locator("pre");
  for (const program of ["DuckDB", "Spark"]) {
    await page.getByRole("tab", { name: program }).click();
    await expect(snippet).toContainText(location);
  }
  await page.getByRole("tab", { name: "curl" }).click();
  await expect(snippet).toContainText("curl");
  const { secret } = await owner.call("POST /keys", { name: "snippet" });
  const env = { PATH: process.env.PATH, VARVE_KEY: secret };
  const rows = execFileSync("sh", ["-c", await snippet.innerText()], { env, stdio: "pipe" });
  expect(rows.toString()).toContain("40,2025-03-20,open,1600.50,note 40");
});

test("a page tells of a dataset that is pending, failed or absent", async ({ page, owner }) => {
  const editor = await owner.addUser("editor", "editor");
  const load = async (name: string, content: string, choices: object) => {
    const { id } = await editor.call("POST /uploads?name=orders.csv", content);
    return editor.call(`POST /datasets/${name}/loads`, { files: [id], ...choices });
  };
  await expect(load("twice", "id,n\n1,1\n1,2\n", { key: ["id"] })).rejects.toThrow("bad_rows");
  await editor.open(page, "/datasets/twice/data");
  await expect(page.getByText("did not land")).toBeVisible();
  await expect(page.getByRole("region", { name: "Bad rows" })).toContainText("id");
  await expectAccessible(page);
  await button(page, "Dismiss").click();
  await expect(page).not.toHaveURL(/twice/);
  await page.goBack();
  await expect(page.getByText("There is no such dataset")).toBeVisible();

  await owner.load("orders", "id\n1\n");
  await load("orders", "id,note\n2,late\n", { add_columns: true });
  await editor.open(page, "/datasets/orders/data");
  await expect(page.getByText("An upload is on its way")).toBeVisible();
  await owner.call("POST /datasets/orders/proposal/approve", {});
  await expect(page.getByRole("cell", { name: "late" })).toBeVisible();
  await expect(page.getByText("An upload is on its way")).toBeHidden();
});

import { button, column, csv, downloaded, runSql, scrollsSideways } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

const ORDERS = csv("id,status,amount,email", 60, (n) => [
  n,
  n % 3 ? "shipped" : "o'pen",
  `${n}.50`,
  `buyer${n}@example.org`,
]);

test("rows are paged, sorted and filtered, and a row opens its history", async ({
  page,
  owner,
}) => {
  await owner.load("orders", ORDERS, { key: "id" });
  await owner.call("POST /edits", { sql: "UPDATE orders SET amount = 999 WHERE id = 6" });
  await owner.open(page, "/datasets/orders/data");
  const ids = column(page, "Rows", 1);
  await expect(ids).toHaveCount(25);
  await button(page, "Page 3").click();
  await expect(page.getByText("Rows 51–60 of 60")).toBeVisible();
  await expect(ids).toHaveCount(10);

  const amount = page.getByRole("columnheader", { name: "amount" });
  await amount.getByRole("button").press("Enter");
  await expect(amount).toHaveAttribute("aria-sort", "ascending");
  await amount.getByRole("button").press("Enter");
  await expect(ids.first()).toHaveText("6");

  const filter = async (name: string, condition: string, value: string) => {
    await button(page, "Filter").click();
    await page.getByLabel("Column", { exact: true }).selectOption(name);
    await page.getByLabel("Condition").selectOption({ label: condition });
    await page.getByLabel("Value").fill(value);
    await button(page, "Add filter").click();
  };
  await filter("status", "contains", "O'P");
  await expect(page.getByText("Rows 1–20 of 20")).toBeVisible();
  await filter("id", "is at most", "9.5");
  await expect(page.getByText("A whole number")).toBeVisible();
  await page.getByLabel("Value").fill("9");
  await page.keyboard.press("Enter");
  await expect(ids).toHaveText(["6", "9", "3"]);
  await page.reload();
  await expect(ids).toHaveText(["6", "9", "3"]);
  await expectAccessible(page);
  expect((await downloaded(page, "Download", "Exact CSV")).trim().split("\n")).toHaveLength(4);

  await button(page, "Open row 1").press("Enter");
  const history = page.getByRole("dialog", { name: "Row with id 6" });
  await expect(history.getByRole("row", { name: "amount 6.50 999.00" })).toBeVisible();
  await expect(history).toContainText(/Version 1\s*Added/);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await owner.load("orders", "id,status,amount,email\n0,o'pen,0.50,\n");
  await button(page, "Refresh").click();
  await expect(ids).toHaveText(["6", "9", "3", "0"]);
});

test("cells are exact, and are never markup or formulas", async ({ page, owner }) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  const columns = [
    { name: "id", type: "int64" },
    { name: "note", type: "text" },
    { name: "facts", type: "json" },
  ];
  await owner.call("POST /datasets", { name: "odd", structure: { columns } });
  const rows = [
    `9007199254740993,${markup},[9007199254740993]`,
    "2,,",
    '3,"",',
    "4,null,",
    "5,=1+1,",
  ];
  await owner.load("odd", ["id,note,facts", ...rows].join("\n"));
  await owner.open(page, "/datasets/odd/data");
  await expect(column(page, "Rows", 1).first()).toHaveText("9007199254740993");
  await expect(column(page, "Rows", 3).first()).toHaveText("[9007199254740993]");
  const notes = column(page, "Rows", 2);
  await expect(notes).toHaveText([markup, "null", "empty", "null", "=1+1"]);
  await expect(notes.locator("img, b")).toHaveCount(0);
  await expect(notes.nth(1).getByText("null")).toHaveCSS("font-style", "italic");
  await expect(notes.nth(3).getByText("null")).toHaveCSS("font-style", "normal");

  expect(await downloaded(page, "Download", "CSV for a spreadsheet")).toContain(`5,"'=1+1",`);
  expect(await downloaded(page, "Download", "Exact CSV")).toContain("5,=1+1,");
  for (const [filter, id] of [
    ["note:null", "2"],
    ["note:empty", "3"],
    ["id:is:9007199254740993", "9007199254740993"],
  ]) {
    await page.goto(`/datasets/odd/data?filter=${filter}`);
    await expect(column(page, "Rows", 1)).toHaveText([id]);
  }
});

test("300 columns scroll within the grid, at tablet width", async ({ page, owner }) => {
  const names = Array.from({ length: 300 }, (_, index) => `reading_${index + 1}`);
  await owner.load(
    "wide",
    csv(names.join(), 30, (n) => names.map((_, index) => n * index)),
  );
  await page.setViewportSize({ width: 820, height: 1000 });
  await owner.open(page, "/datasets/wide/data");
  const grid = page.getByRole("region", { name: "Rows" });
  await grid.evaluate((element) => element.scrollTo({ left: element.scrollWidth }));
  await expect(grid.getByRole("cell", { name: "7475", exact: true })).toBeInViewport();
  await grid.getByRole("button", { name: "reading_300" }).click();
  await expect(page).toHaveURL(/sort=reading_300/);
  await expect(page.getByText("Rows 1–25 of 30")).toBeInViewport();
  await expect(page.getByText("Upload", { exact: true })).toBeInViewport();
  expect(await scrollsSideways(page)).toBe(false);

  await page.goto("/datasets/wide/overview");
  await page.getByLabel("Find a column").fill("_300");
  await expect(page.getByRole("heading", { level: 3 })).toHaveText(["reading_300"], {
    timeout: 120_000,
  });
  expect(await scrollsSideways(page)).toBe(false);
});

test("the scratchpad completes, remembers, and says when it cuts", async ({ page, owner }) => {
  await owner.load("orders", ORDERS);
  await owner.load("customers", "id\n1\n");
  await owner.open(page, "/datasets/orders/data");
  await button(page, "SQL scratchpad").click();
  const editor = page.getByRole("textbox", { name: "SQL" });
  await editor.fill("FROM orders SELECT ");
  await editor.pressSequentially("ema");
  await page.getByRole("option", { name: "email" }).click();
  await button(page, "Run").click();
  await expect(column(page, "Answer", 1).first()).toHaveText("buyer1@example.org");

  await runSql(page, "FROM customers");
  await expect(page.getByRole("alert")).toContainText("customers");
  await runSql(page, "SELECT id, range FROM orders, range(200);");
  await expect(page.getByText("only its first 10,000 rows are here")).toBeVisible();
  await expectAccessible(page);
  const file = await downloaded(page, "Export every row", "Exact CSV");
  expect(file.trim().split("\n")).toHaveLength(12_001);

  await button(page, "History").click();
  await page.getByRole("menuitem", { name: "SELECT email" }).click();
  await expect(editor).toHaveText("FROM orders SELECT email");
  await button(page, "Back to the dataset’s rows").click();
  await expect(page.getByText("Rows 1–25 of 60")).toBeVisible();
});

test("a restricted viewer, and an admin's preview of them, see only their part", async ({
  page,
  owner,
}) => {
  await owner.load("orders", ORDERS, { key: "id" });
  const analyst = await owner.addUser("analyst", "viewer", { dataset: "orders" });
  const policy = { user: "analyst", hide: ["email"], filter: "id <= 4" };
  await owner.call("PUT /datasets/orders/policies", policy);

  const expectTheirPart = async () => {
    await expect(column(page, "Rows", 1)).toHaveText(["1", "2", "3", "4"]);
    await expect(page.getByRole("main")).not.toContainText("email");
    for (const name of ["Upload", "Upload link", "Sample data"]) {
      await expect(button(page, name)).toHaveCount(0);
    }
    await button(page, "SQL scratchpad").click();
    await runSql(page, "SELECT count(*) FROM orders");
    await expect(column(page, "Answer", 1)).toHaveText(["4"]);
  };
  await owner.open(page, "/datasets/orders/data?as_user=analyst");
  await expectTheirPart();
  await expectAccessible(page);
  await button(page, "End preview").click();
  await expect(page.getByText("Rows 1–25 of 60")).toBeVisible();

  await page.emulateMedia({ colorScheme: "dark" });
  await analyst.open(page, "/datasets/orders/data");
  await expectTheirPart();
  await page.getByRole("tab", { name: "Overview" }).click();
  await expect(page.getByRole("heading", { level: 3 })).toHaveText(["id", "status", "amount"]);
  await expect(page.getByText("Limited by a data policy")).toBeVisible();
  await expect(page.getByRole("tab", { name: /DuckDB|Spark|policy|sharing/i })).toHaveCount(0);
  await expect(button(page, "Edit")).toHaveCount(0);
  await expectAccessible(page);
});

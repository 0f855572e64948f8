import type { Page } from "@playwright/test";
import { expect, expectAccessible, type Person, test } from "./support/index.ts";
import { choose } from "./support/steps.ts";

const ORDERS = {
  columns: [
    { name: "id", type: "int64", required: true },
    { name: "customer", type: "int32" },
    { name: "amount", type: "decimal(12,2)" },
    { name: "status", type: "text", description: "<b>Open</b> or shipped" },
  ],
  key: ["id"],
};

async function addOrders(owner: Person) {
  await owner.call("POST /datasets", { name: "orders", structure: ORDERS });
  await owner.load("orders", "id,customer,amount,status\n1,7,9.50,open\n2,8,3.25,shipped\n");
}

async function structureOf(person: Person, name: string) {
  return (await person.call(`GET /datasets/${name}`)).structure;
}

function button(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true });
}

test("an owner changes a structure within the change rules", async ({ page, owner }) => {
  await addOrders(owner);
  await owner.load("customers", "id\n7\n", { key: "id" });
  await owner.open(page, "/datasets/orders/schema");

  await expect(page.getByLabel("Name of status")).not.toBeEditable();
  await expect(page.getByText("history follows each by this key")).toBeVisible();
  await button(page, "status is Nullable").focus();
  await expect(page.getByRole("tooltip")).toContainText("cannot become NOT NULL");
  await expect(button(page, "Remove id")).toBeDisabled();

  await page.getByLabel("Type of customer").click();
  await expect(
    page.getByRole("option", { name: "Whole number, 16-bit", exact: true }),
  ).toBeDisabled();
  await expect(page.getByText("a stated type only widens")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Search types").fill("int64");
  await page.keyboard.press("Enter");
  await page.getByLabel("Arrow type names").check();
  await expect(page.getByLabel("Type of amount")).toHaveText("decimal128(12, 2)");

  await button(page, "Add column").click();
  await page.keyboard.type("Order Date");
  await button(page, "Use order_date").click();
  await button(page, "Move status").press("ArrowUp");
  await expect(button(page, "Move status")).toBeFocused();
  await button(page, "Add check").click();
  await page.getByLabel("Kind of check 1").selectOption("one_of");
  await choose(page, "Columns of check 1", "status");
  await page.getByRole("combobox", { name: "Values of check 1" }).click();
  await page.keyboard.type("open\n");
  await button(page, "Add relationship").click();
  await choose(page, "Columns of relationship 1", "customer");
  await page.keyboard.press("Escape");
  await choose(page, "Dataset of relationship 1", "customers");
  await expectAccessible(page);

  const dialog = page.getByRole("dialog");
  await button(page, "Review and save").click();
  await expect(dialog.getByRole("alert")).toContainText("shipped");
  await expect(button(page, "Apply changes")).toBeDisabled();
  await button(page, "Cancel").click();
  await page.getByRole("combobox", { name: "Values of check 1" }).click();
  await page.keyboard.type("shipped\n");
  await button(page, "Review and save").click();
  await expect(dialog).toContainText("Change customer from int32 to int64.");
  await expect(dialog).toContainText("1 matched, 1 unmatched");
  await expectAccessible(page);
  expect((await structureOf(owner, "orders")).columns).toHaveLength(4);
  await button(page, "Apply changes").click();
  await expect(page.getByText("Saved as structure version 2.")).toBeVisible();
  await expect(button(page, "Review and save")).toBeHidden();
  expect(await structureOf(owner, "orders")).toMatchObject({
    columns: [
      { name: "id" },
      { name: "customer", type: "int64" },
      { name: "status" },
      { name: "amount" },
      { name: "order_date", alias: "Order Date" },
    ],
    checks: [{ kind: "one_of", columns: ["status"], values: ["open", "shipped"] }],
  });

  await page.goto("/datasets/customers/used-by");
  await expect(page.getByRole("table", { name: "Datasets" })).toContainText("orders");
  await expectAccessible(page);
  await page.getByRole("link", { name: "orders" }).click();
  await expect(page).toHaveURL(/datasets\/orders\/overview/);
});

test("300 columns are searched, moved and saved with their guesses", async ({ page, owner }) => {
  const names = Array.from({ length: 300 }, (_, position) => `c${position}`);
  await owner.load("wide", `${names}\n${names.map((_, position) => position)}\n`);
  await owner.open(page, "/datasets/wide/schema");

  await button(page, "Move c0").hover();
  await page.mouse.down();
  const target = (await button(page, "Move c2").boundingBox())!;
  await page.mouse.move(target.x + 8, target.y + 12, { steps: 4 });
  await page.mouse.up();
  await expect(page.getByText("c0 is now column 3 of 300.")).toBeAttached();
  await page.getByLabel("Find a column").fill("c299");
  await page.getByLabel("Alias of c299").fill("The last");
  await expectAccessible(page);
  await button(page, "Move c299").press("Home");
  await expect(button(page, "Move c299")).toBeFocused();
  await page.keyboard.press("End");
  await expect(page.locator(":focus")).toBeInViewport();
  await page.keyboard.press("Home");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(1366);

  await page.getByText("Version History").click();
  await page.getByRole("dialog", { name: "Leave without saving?" }).getByText("Cancel").click();
  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(2);
  await button(page, "Apply changes").click();
  await expect(page.getByText("Saved as structure version 2.")).toBeVisible();
  const { columns } = await structureOf(owner, "wide");
  expect(columns.slice(0, 4)).toMatchObject([
    { name: "c299", alias: "The last", guessed: true },
    { name: "c1" },
    { name: "c2" },
    { name: "c0" },
  ]);
});

test("with no rows anything may change, but not from a stale page", async ({ page, owner }) => {
  await owner.call("POST /datasets", { name: "orders", structure: ORDERS });
  await owner.open(page, "/datasets/orders/schema");
  await page.getByLabel("Alias of status").fill("Stale");
  await owner.call("PATCH /datasets/orders/structure", { add: ["note=text"] });
  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await button(page, "Cancel").click();
  await button(page, "Discard").click();

  await expect(page.getByLabel("Name of note")).toBeVisible();
  await page.getByLabel("Name of id").fill("Status");
  await expect(page.getByRole("alert")).toContainText("Another column is called status");
  await page.getByLabel("Name of id").fill("order_id");
  await button(page, "status is Nullable").click();
  await button(page, "Remove customer").click();
  await button(page, "Digits of amount").click();
  await page.getByLabel("Decimal places").selectOption("4");
  await expectAccessible(page);
  await button(page, "Review and save").click();
  await button(page, "Apply changes").click();
  await expect(page.getByText("Saved as structure version 3.")).toBeVisible();
  expect(await structureOf(owner, "orders")).toMatchObject({
    columns: [
      { name: "order_id" },
      { name: "amount", type: "decimal(12,4)" },
      { name: "status", required: true },
      { name: "note" },
    ],
    key: ["order_id"],
  });
});

test("an editor's JSON waits, and only what was read is approved", async ({ page, owner }) => {
  await addOrders(owner);
  const editor = await owner.addUser("editor", "editor");
  const withColumn = (name: string) => ({
    ...ORDERS,
    columns: [...ORDERS.columns, { name, type: "text" }],
  });
  const typeJson = async (text: string) => {
    await page.getByLabel("Structure as JSON").press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
  };
  await editor.open(page, "/datasets/orders/schema");
  await page.getByText("JSON", { exact: true }).click();
  await typeJson('{"columns": [{"name": "id"}]}');
  await expect(page.getByRole("alert")).toContainText("columns[0].type must be text");
  await typeJson(JSON.stringify(withColumn("note")));
  await button(page, "Review and save").click();
  await button(page, "Send for approval").click();
  await expect(page.getByRole("article")).toContainText("Add the column note (text).");
  await expect(button(page, "Approve")).toBeDisabled();
  await expectAccessible(page);

  await owner.open(page, "/approvals");
  await expect(page.getByRole("article")).toContainText("Add the column note (text).");
  await editor.call("DELETE /datasets/orders/proposal");
  await editor.call("PUT /datasets/orders/structure", { structure: withColumn("unread") });
  await button(page, "Approve").click();
  await expect(page.getByRole("alert")).toContainText("is number 3, not 2");
  await page.reload();
  await button(page, "Reject").click();
  await page.getByLabel("Reason").fill("Call it remark.");
  await page.getByRole("dialog").getByRole("button", { name: "Reject" }).click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();

  await editor.call("PUT /datasets/orders/structure", { structure: withColumn("remark") });
  await page.reload();
  await expect(page.getByRole("article")).toContainText("Call it remark.");
  await expectAccessible(page);
  await button(page, "Approve").click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  expect((await structureOf(owner, "orders")).columns.at(-1).name).toBe("remark");
});

test("deletion vectors are a choice that says whom it shuts out", async ({ page, owner }) => {
  await addOrders(owner);
  await owner.open(page, "/datasets/orders/schema");
  const choice = page.getByLabel("Use deletion vectors");
  await expect(choice).toHaveAccessibleDescription(/shuts out older Delta readers/);
  await choice.check();
  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog")).toContainText("Write deletion vectors.");
  await button(page, "Apply changes").click();
  await expect(page.getByText("Saved as structure version 2.")).toBeVisible();
  await expect(choice).toBeChecked();
  expect((await structureOf(owner, "orders")).deletion_vectors).toBe(true);
});

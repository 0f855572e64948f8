import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  dropFiles,
  example,
  exampleText,
  expect,
  expectAccessible,
  test,
} from "./support/index.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const typesOf = ({ structure }: { structure: { columns: { name: string; type: string }[] } }) =>
  structure.columns.map(({ name, type }) => `${name} ${type}`);

async function addDataset(page: Page, name: string) {
  await button(page, "Add item").click();
  await page.getByRole("menuitem", { name: "Dataset" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill(name);
}

test("a file dropped on a folder is a typed table after one click", async ({ page, owner }) => {
  await owner.call("POST /collections", { name: "Sales" });
  await owner.load("orders", "id\n1\n");
  await owner.open(page, "/");
  await dropFiles(page.getByRole("link", { name: "Sales" }), {
    "Orders.csv": exampleText("orders.csv"),
  });
  await expect(page.getByText("A table of 8 rows")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Create dataset").click();
  await expect(page).toHaveURL("/datasets/orders_2/data");
  const made = await owner.call("GET /datasets/orders_2");
  expect(made).toMatchObject({ collection: "Sales", rows: 8 });
  expect(typesOf(made)).toContain("amount decimal(18,2)");
});

test("Quick add corrects reading options, headers, types and the key", async ({ page, owner }) => {
  await owner.open(page, "/");
  await button(page, "Quick add").click();
  const buffer = Buffer.from("Visit No,day,zip\n1,03/04/2025,10115\n2,05/06/2025,10115\n");
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "visits.csv", mimeType: "text/csv", buffer });
  await expect(page.getByText("Cannot be loaded as it is")).toBeVisible();
  await expect(button(page, "Create dataset")).toBeDisabled();
  await page.getByRole("tab", { name: "Reading options" }).click();
  await page.getByLabel(/Date/).fill("dmy");
  await page.getByRole("tab", { name: "Columns and key" }).click();
  await page.getByLabel("Name of Visit No").fill("visit");
  await page.getByLabel("Visit No is in the key").check();
  await page.getByRole("button", { name: "Type of zip" }).click();
  await page.getByRole("option", { name: /^Text/ }).click();
  await button(page, "Create dataset").click();
  await expect(page).toHaveURL("/datasets/visits/data");
  expect((await owner.call("GET /datasets/visits")).structure.key).toEqual(["visit"]);
  expect(await owner.rows("FROM visits WHERE visit = 1")).toEqual([[1, "2025-04-03", "10115"]]);
});

test("several files of every format arrive, and a bad one stays", async ({
  page,
  owner,
  server,
}, info) => {
  await owner.load("source", exampleText("orders.csv"));
  const exported = async (name: string) => {
    await server.cli("export", "source", info.outputPath(name));
    return readFileSync(info.outputPath(name));
  };
  await owner.open(page, "/");
  await dropFiles(page.getByRole("heading", { level: 1 }), {
    "sales.parquet": await exported("sales.parquet"),
    "sales.xlsx": await exported("sales.xlsx"),
    "products.json": exampleText("products.json"),
    "clean.py": "print(1)\n",
    "broken.json": '[{"id": 1',
  });
  await expect(page.getByText("A table of")).toHaveCount(3);
  await button(page, "Create 4 of 5 items").click();
  await expect(page.getByRole("dialog").getByRole("region", { name: /\./ })).toHaveText([
    /^broken/,
  ]);
  await button(page, "Cancel").click();
  const uploads = page.getByRole("region", { name: "Uploads" });
  await expect(uploads.getByRole("listitem")).toContainText([
    "8 rows",
    "8 rows",
    "4 rows",
    "Stored",
  ]);
  await expect(page.getByRole("table").getByRole("link")).toHaveText([
    "clean",
    "products",
    "sales",
    "sales_2",
    "source",
  ]);
  await expectAccessible(page);
  await button(page, "Clear finished uploads").click();
  await expect(uploads).toBeHidden();
});

test("an upload goes on in the panel, and can be cancelled there", async ({ page, owner }) => {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  await page.route("**/api/v1/uploads?*", (route) => released.then(() => route.continue()));
  await owner.open(page, "/");
  await dropFiles(page.getByRole("heading", { level: 1 }), {
    "kept.csv": "id\n1\n",
    "unwanted.csv": "id\n2\n",
  });
  await button(page, "Create 2 items").click();
  await button(page, "Continue in the background").click();
  await page.getByRole("link", { name: "Jobs" }).click();
  const uploads = page.getByRole("region", { name: "Uploads" }).getByRole("listitem");
  await uploads.last().getByRole("button", { name: "Cancel" }).click();
  release();
  await expect(uploads).toContainText(["Loaded as version 1", "Cancelled"]);
  expect((await owner.call("GET /datasets")).datasets).toMatchObject([{ name: "kept" }]);
});

test("Quick add never loads into a dataset that took its name meanwhile", async ({
  page,
  owner,
}) => {
  await owner.open(page, "/");
  await dropFiles(page.getByRole("heading", { level: 1 }), { "counts.csv": "id\n1\n" });
  await expect(page.getByLabel("Name for counts.csv")).toHaveValue("counts");
  await owner.load("counts", "id\n9\n");
  await button(page, "Create dataset").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Nothing was written");
  await page.getByLabel("Name for counts.csv").fill("my_counts");
  await button(page, "Try again").click();
  await button(page, "Create dataset").click();
  await expect(page).toHaveURL("/datasets/my_counts/data");
  expect(await owner.rows("FROM counts, my_counts")).toEqual([[9, 1]]);
});

test("Add item checks the name, and goes on with the placeholder", async ({ page, owner }) => {
  await owner.call("POST /collections", { name: "Sales" });
  await owner.load("orders", "id\n1\n");
  await owner.open(page, "/");
  await addDataset(page, "orders");
  await expect(page.getByText("The name orders is taken.")).toBeVisible();
  await page.getByRole("textbox", { name: "Name" }).fill("Q1/Returns");
  await expect(button(page, "Next: structure")).toBeDisabled();
  await expect(button(page, "Use q1_returns")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Use q1_returns").click();
  await page.getByLabel("Alias").fill("Rückgaben");
  await page.getByLabel("Description").fill("What came back.");
  await page.getByRole("combobox", { name: "Tags" }).fill("sales");
  await page.keyboard.press("Enter");
  await page.getByRole("combobox", { name: "Destination" }).click();
  await page.getByRole("option", { name: "Sales" }).click();
  await button(page, "Next: structure").click();
  await button(page, "Create with the placeholder column").click();
  await expect(page).toHaveURL("/datasets/q1_returns/data");
  const made = await owner.call("GET /datasets/q1_returns");
  expect(made).toMatchObject({
    alias: "Rückgaben",
    description: "What came back.",
    tags: ["sales"],
    collection: "Sales",
  });
  expect(typesOf(made)).toEqual(["field1 text"]);
});

test("a structure is inferred or pasted, and a dataset of files has none", async ({
  page,
  owner,
}) => {
  const { id } = await owner.call("POST /collections", { name: "Sales" });
  await owner.open(page, `/collections/${id}`);
  await addDataset(page, "inferred");
  await expect(page.getByRole("combobox", { name: "Destination" })).toBeHidden();
  await button(page, "Next: structure").click();
  await page.getByLabel("File to infer from").setInputFiles(example("orders.csv"));
  await expect(page.getByText("Inferred from orders.csv")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Create dataset").click();
  await expect(page).toHaveURL("/datasets/inferred/data");
  expect(typesOf(await owner.call("GET /datasets/inferred"))).toContain("order_id int64");

  await page.goBack();
  await addDataset(page, "pasted");
  await button(page, "Next: structure").click();
  await page.getByText("JSON", { exact: true }).click();
  await page.getByLabel("Structure as JSON").fill('{"columns": [{"name": "day", "type": "date"}]}');
  await button(page, "Create dataset").click();
  await expect(page).toHaveURL("/datasets/pasted/data");
  expect(typesOf(await owner.call("GET /datasets/pasted"))).toEqual(["day date"]);

  await page.goBack();
  await addDataset(page, "photos");
  await page.getByRole("radio", { name: /^Files/ }).click();
  await button(page, "Create dataset").click();
  await expect(page).toHaveURL("/datasets/photos/data");
  expect(await owner.call("GET /datasets/photos")).toMatchObject({
    kind: "object",
    collection: "Sales",
  });
});

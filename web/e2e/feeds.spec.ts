import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Page } from "@playwright/test";
import { button, runSql } from "./support/grid.ts";
import { expect, expectAccessible } from "./support/index.ts";
import { test, TOKEN } from "./support/sources.ts";
import { choose, submit } from "./support/steps.ts";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });

async function addDataset(page: Page, name: string, kind: string): Promise<void> {
  await button(page, "Add item").click();
  await page.getByRole("menuitem", { name: /^Dataset/ }).click();
  await page.getByRole("radio", { name: kind }).click();
  await field(page, "Name").fill(name);
}

test("an API feeds a dataset, whose URLs and paths are edited", async ({ page, owner, api }) => {
  const person = (id: number, city: string) => ({ id, home: { city }, work: { city: "Oslo" } });
  api.pages["/people"] = { data: [person(1, "Lima")], next: "b" };
  api.pages["/people?cursor=b"] = { data: [person(2, "Pune")] };
  await owner.open(page, "/");
  await addDataset(page, "people", "REST API");
  await field(page, "Alias").fill("Our people");
  await submit(page, "Next: source");
  await field(page, "Address").fill(`${api.url}/people`);
  await submit(page, "Test");
  await expect(page.getByRole("alert")).toContainText("401");
  await field(page, "Bearer token").fill(TOKEN);
  await submit(page, "Test");
  await expect(page.getByText("Connected")).toContainText("status 200");
  await field(page, "Paging").selectOption("cursor");
  await field(page, "Path to the cursor").fill("$.next");
  for (const [at, column, path] of [
    ["1", "id", "$.id"],
    ["2", "city", "$.home.city"],
  ]) {
    await submit(page, "Add a path");
    await page.getByRole("combobox", { name: `Column of path ${at}` }).fill(column);
    await field(page, `JSONPath of path ${at}`).fill(path);
  }
  await expectAccessible(page);
  await submit(page, "Create dataset");
  await expect(region(page, "Details")).toContainText("2 rows, 2 columns");
  expect(await owner.call("GET /datasets/people")).toMatchObject({
    kind: "rest",
    alias: "Our people",
  });

  await page.getByRole("tab", { name: "Schema" }).click();
  await button(page, "Edit paths").click();
  await field(page, "JSONPath of path 1").fill("$.work.city");
  await submit(page, "Save");
  await expect(region(page, "JSONPaths")).toContainText("city$.work.city");

  // The token is not entered again, and stays in use.
  api.pages["/staff"] = { data: [person(3, "Cork")] };
  await page.getByRole("tab", { name: "Overview" }).click();
  await button(page, "Edit source").click();
  await field(page, "URLs").fill("/staff\n");
  await page.getByRole("radio", { name: "Live" }).check();
  await field(page, "Seconds between syncs").fill("0");
  await submit(page, "Save");
  await expect(region(page, "Source")).toContainText("URLs/staff");
  expect(await owner.rows("FROM people SELECT id, city")).toEqual([[3, "Oslo"]]);

  delete api.pages["/staff"];
  await button(page, "Sync now").click();
  await expect(region(page, "Sync")).toContainText(/Failing.*404/);
  await page.getByRole("link", { name: "SQL", exact: true }).click();
  await runSql(page, "SELECT city FROM people");
  await expect(page.getByText("people could not be synced")).toContainText("404");
  await expect(page.getByRole("cell", { name: "Oslo" })).toBeVisible();
});

test("a named connection feeds a table on a schedule", async ({ page, owner, folder }) => {
  const file = join(folder, "shop.db");
  const shop = new DatabaseSync(file);
  shop.exec("CREATE TABLE sales (id INTEGER PRIMARY KEY); INSERT INTO sales VALUES (1)");
  await owner.open(page, "/connections");
  await button(page, "New connection").click();
  await field(page, "Name").fill("shop");
  await field(page, "Address").fill(`sqlite://${file}`);
  await submit(page, "Add connection");
  await expect(page.getByRole("row", { name: "shop" })).toContainText("SQLite");

  await page.getByRole("link", { name: "Datasets" }).click();
  await addDataset(page, "sales", "Database");
  await submit(page, "Next: source");
  await field(page, "Connection").selectOption("shop");
  await submit(page, "Test");
  await expect(page.getByText("Connected")).toContainText("SQLite");
  await choose(page, "Table", "sales");
  await page.getByRole("radio", { name: "On a schedule" }).check();
  await field(page, "Schedule").fill("0 6 1 13 *");
  await submit(page, "Create dataset");
  await expect(page.getByRole("alert")).toContainText("13");
  await field(page, "Schedule").fill("0 6 1 1 *");
  await page.getByRole("combobox", { name: "Time zone" }).fill("Asia/Tokyo");
  await submit(page, "Create dataset");
  await expect(region(page, "Details")).toContainText("1 row,");
  await expect(region(page, "Sync")).toContainText(/Next run.*Dec 31, \d+, 21:00/);
  await expectAccessible(page);

  shop.exec("INSERT INTO sales VALUES (2)");
  shop.close();
  await button(page, "Pause").click();
  await expect(button(page, "Sync now")).toBeDisabled();
  await button(page, "Resume").click();
  await button(page, "Sync now").click();
  await expect(region(page, "Details")).toContainText("2 rows");

  await button(page, "More for the feed").click();
  await page.getByRole("menuitem", { name: "Reset" }).click();
  await submit(page, "Reset");
  await expect(region(page, "Sync")).toContainText("Last runNot yet");
  await button(page, "More for the feed").click();
  await page.getByRole("menuitem", { name: "Remove feed" }).click();
  await submit(page, "Remove");
  await expect(region(page, "Sync")).toBeHidden();
  expect(await owner.rows("SELECT count(*) FROM sales")).toEqual([[2]]);
});

test("dead letters are replayed or discarded, and a webhook tells", async ({
  page,
  owner,
  api,
}) => {
  await owner.load("hits", "id\n1\n");
  await owner.call("POST /datasets/hits/v1/lines", '{"id": "<b>two</b>"}\n{"id": "three"}\n');
  await owner.open(page, "/datasets/hits/integrations");
  await button(page, "New webhook").click();
  await field(page, "URL").fill(`${api.url}/hook`);
  await submit(page, "Add webhook");
  await expect(field(page, "Signing secret")).toHaveValue(/^whsec_/);
  await submit(page, "Done");

  const letters = region(page, "Dead letters");
  await button(letters.getByRole("row", { name: "three" }), "Discard").click();
  await submit(page, "Discard");
  await expect(letters).toContainText("1 record broke a rule");
  await owner.call("PATCH /datasets/hits/structure", { type: { id: "text" } });
  await button(page, "Replay all").click();
  await expect(letters).toContainText("There are none");
  expect(await owner.rows("FROM hits ORDER BY id")).toEqual([["1"], ["<b>two</b>"]]);
  await expect.poll(() => api.signatures[0]).toMatch(/^v1,/);
});

test("a dataset is given a folder as its feed, and an admin limits addresses", async ({
  page,
  owner,
  folder,
}) => {
  writeFileSync(join(folder, "monday.csv"), "id\n2\n");
  writeFileSync(join(folder, "notes.txt"), "Not rows");
  await owner.load("days", "id\n1\n");
  await owner.open(page, "/datasets/days/integrations");
  await button(page, "Add a feed").click();
  await field(page, "Kind of source").selectOption("files");
  await field(page, "Address").fill(folder);
  await field(page, "File names").fill("*.csv");
  await submit(page, "Save");
  await page.getByRole("link", { name: "See its feed" }).click();
  await button(page, "Sync now").click();
  await expect(page.getByText("days is now at version 2")).toBeVisible();

  const viewer = await owner.addUser("analyst", "viewer");
  await viewer.open(page, "/datasets/days/overview");
  await expect(region(page, "Sync")).toContainText("Idle");
  await expect(button(page, "Sync now").or(button(page, "Edit source"))).toBeHidden();

  await owner.open(page, "/outbound");
  await field(page, "Allowed addresses").fill("127.0.0.1\n*.example.org");
  await button(page, "Save").click();
  await expect(page.getByText("reaches only what is on the list")).toBeVisible();
  expect((await owner.call("GET /outbound")).allowed).toEqual(["127.0.0.1", "*.example.org"]);
});

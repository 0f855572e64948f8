import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { button, column, runSql } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

// A coordinator that answers 3 to everything. tests/test_trino_engine.py asks a real one.
const PAGE = { columns: [{ name: "n", typeSignature: { rawType: "integer" } }], data: [[3]] };

test.use({
  serveFlags: async ({}, use) => {
    const trino = createServer((_, response) => response.end(JSON.stringify(PAGE)));
    await once(trino.listen(0, "127.0.0.1"), "listening");
    await use(["--trino-url", `http://127.0.0.1:${(trino.address() as AddressInfo).port}`]);
    trino.close();
  },
});

test("a query runs on the chosen engine, and is derived there", async ({ page, owner }) => {
  await owner.open(page, "/sql");
  await runSql(page, "SELECT 7 / 2 AS n");
  await expect(column(page, "Answer", 1)).toHaveText(["3.5"]);

  await page.getByRole("radiogroup", { name: "Engine" }).getByText("Trino").click();
  await expect(page.getByText("Nothing has been run")).toBeVisible();
  await button(page, "Run").click();
  await expect(column(page, "Answer", 1)).toHaveText(["3"]);
  await expectAccessible(page);

  await button(page, "Save as").click();
  await expect(page.getByRole("menuitem")).toHaveCount(2);
  await page.getByRole("menuitem", { name: "Derived dataset" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("half");
  await button(page, "Build it").click();
  await expect(page.getByRole("region", { name: "Derivation" })).toContainText("Trino");
  expect(await owner.rows("FROM half")).toEqual([[3]]);
});

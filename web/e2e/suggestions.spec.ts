import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { button } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

const SQL = "SELECT sum(net_eur) AS total FROM sales";
const REPLIES = [
  { 1: "order_number", 2: "net_eur" },
  { alias: "Shop sales", description: "One row for each order.", tags: ["retail"] },
  "la la la",
  { columns: { net_eur: { alias: "Net amount", description: "In euros, before tax." } } },
  { sql: "SELECT sum(net) FROM sales" },
  { sql: SQL },
];

test.use({
  serveFlags: async ({}, use) => {
    const replies = REPLIES.values();
    const model = createServer((_, response) => {
      const message = { content: JSON.stringify(replies.next().value) };
      response.end(JSON.stringify({ choices: [{ message }] }));
    });
    await once(model.listen(0, "127.0.0.1"), "listening");
    await use(["--model-url", `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`]);
    model.close();
  },
});

test("a model suggests names, labels and SQL, and the person decides", async ({ page, owner }) => {
  await owner.open(page, "/");
  await button(page, "Quick add").click();
  const buffer = Buffer.from("Bestell-Nr.,Netto (€)\n1,10.50\n2,4.25\n");
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "sales.csv", mimeType: "text/csv", buffer });
  await page.getByRole("tab", { name: "Columns and key" }).click();
  await button(page, "Suggest names").click();
  await expect(page.getByLabel("Name of Netto (€)")).toHaveValue("net_eur");
  await button(page, "Create dataset").click();
  await expect(page).toHaveURL("/datasets/sales/data");

  await page.getByRole("tab", { name: "Overview" }).click();
  await button(page, "Edit").click();
  await button(page, "Suggest").click();
  await expect(page.getByText("from names and no values")).toBeVisible();
  expect((await owner.call("GET /datasets/sales")).alias).not.toBe("Shop sales");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: "Shop sales" })).toBeVisible();

  await page.getByRole("tab", { name: "Schema" }).click();
  await button(page, "Suggest aliases and descriptions").click();
  await expect(page.getByRole("alert")).toContainText("The model did not answer with");
  await expect(button(page, "Suggest by rules")).toBeVisible();
  await button(page, "Suggest aliases and descriptions").click();
  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog")).toContainText("net_eur");
  await button(page, "Apply changes").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const { structure } = await owner.call("GET /datasets/sales");
  expect(structure.columns[1].description).toBe("In euros, before tax.");

  await page.getByRole("tab", { name: "Data", exact: true }).click();
  await button(page, "SQL scratchpad").click();
  await page.getByRole("textbox", { name: "SQL" }).press("ControlOrMeta+i");
  await page.keyboard.type("What did we sell in all?\n");
  await expect(page.getByRole("textbox", { name: "SQL" })).toHaveText(SQL);
  await expectAccessible(page);
  expect((await owner.call("GET /queries")).queries).toEqual([]);
  await button(page, "Run").click();
  await expect(page.getByText("14.75")).toBeVisible();
});

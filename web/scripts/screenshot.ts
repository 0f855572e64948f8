// Makes the README's picture, of the files in examples/.
import { statSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/chromium.ts";
import { exampleText } from "../e2e/support/files.ts";
import { Person } from "../e2e/support/person.ts";
import { ROOT, startServer } from "../e2e/support/server.ts";

const PICTURE = join(ROOT, "docs/screenshot.png");
const MOST_BYTES = 200_000;

async function addExamples(owner: Person): Promise<void> {
  const collection = "Wholesale";
  await owner.call("POST /collections", { name: collection });
  await owner.load("customers", exampleText("customers.csv"), { key: "customer_id", collection });
  await owner.call("POST /datasets", {
    name: "orders",
    alias: "Orders",
    description: "Every order of a fictional coffee wholesaler.",
    tags: ["sales", "example"],
    collection,
    structure: { ...JSON.parse(exampleText("orders.structure.json")), refresh: "daily" },
  });
  await owner.load("orders", exampleText("orders.csv"));
  await owner.load("orders", exampleText("orders_update.csv"), { mode: "upsert" });
}

const browser = await chromium.launch(launchOptions);
const server = await startServer();
try {
  const owner = await Person.accept(server.setupLink, "owner");
  await addExamples(owner);
  const page = await browser.newPage({ viewport: { width: 1280, height: 652 }, timezoneId: "UTC" });
  await owner.open(page, "/datasets/orders/overview");
  await page.getByText("shipped").first().waitFor();
  await page.waitForLoadState("networkidle");
  await page.screenshot({ path: PICTURE, animations: "disabled" });
} finally {
  await browser.close();
  await server.stop();
}
if (statSync(PICTURE).size > MOST_BYTES) throw new Error(`${PICTURE} is over ${MOST_BYTES} bytes.`);

import { example, expect, expectAccessible, test } from "./support/index.ts";

test("an upload link takes files from someone who is not signed in", async ({
  page,
  owner,
  server,
}) => {
  await server.cli("create", "orders", "--structure", example("orders.structure.json"));
  const { link, id } = await owner.call("POST /datasets/orders/upload-links", { megabytes: 1 });
  await page.goto(link);
  await expect(page.getByRole("heading")).toHaveText("Upload to orders");
  const chooser = page.getByLabel("Choose files");
  const sent = page.getByRole("list", { name: "Files sent" });
  await chooser.setInputFiles([example("orders.csv"), example("orders_bad.csv")]);
  await expect(sent).toContainText("Loaded as version 1, with 8 rows in all.");
  await expect(sent).toContainText("orders_bad.csv was not loaded");
  await chooser.setInputFiles({
    name: "big.csv",
    mimeType: "text/csv",
    buffer: Buffer.alloc(1 << 20),
  });
  await expect(sent).toContainText("This link takes only");
  await expectAccessible(page);

  await owner.call(`DELETE /keys/${id}`);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("unknown, revoked or expired");
});

import { expect, expectAccessible, test } from "./support/index.ts";

test("the owner erases a row from every version", async ({ page, owner }) => {
  await owner.load("people", "id,email\n1,a@example.org\n7,ada@example.org", { key: "id" });
  await owner.load("people", "id,email\n2,b@example.org", { mode: "append" });
  await owner.open(page, "/datasets/people/history");
  const dialog = page.getByRole("dialog");

  await page.getByRole("button", { name: "Erase rows" }).click();
  await dialog.getByLabel("Rows to erase").fill("email = 'ada@example.org'");
  await dialog.getByRole("button", { name: "Count the rows" }).click();
  await expect(dialog.getByRole("status")).toContainText("would erase 1 row from 2 versions");
  await expect(dialog.getByRole("button", { name: "Erase for good" })).toBeDisabled();
  await dialog.getByLabel("cannot be undone").check();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Erase for good" }).click();
  await dialog.getByRole("button", { name: "Done" }).click();

  await expect(page.getByText("owner erased 1 row from the versions up to 2")).toBeVisible();
  await expect(page.getByText("1 erased")).toHaveCount(2);
  await page.getByLabel("Preview version 1").click();
  await expect(dialog.locator("tbody tr")).toHaveCount(1);
});

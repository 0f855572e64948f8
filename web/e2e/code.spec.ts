import { dropFiles, expect, expectAccessible, test } from "./support/index.ts";

test("a dropped .sql file is edited, versioned and run", async ({ page, owner }) => {
  await owner.open(page, "/");
  await dropFiles(page.getByRole("heading", { level: 1 }), { "Answer.sql": "SELECT 41 AS n" });
  await page.getByRole("button", { name: "Create code asset" }).click();
  await expect(page).toHaveURL("/code/answer");
  const code = page.getByRole("textbox", { name: "Answer.sql" });
  await expect(code.locator("span", { hasText: /^SELECT$/ }), "highlighted").toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Edit the code" }).click();
  await code.fill("SELECT 6 * 7 AS n");
  await page.getByRole("tab", { name: "Version history" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Save as version 2" }).click();
  await page.getByRole("combobox", { name: "Version" }).click();
  await page.getByRole("option", { name: "Version 1" }).click();
  await expect(code).toHaveText("SELECT 41 AS n");
  await page.goBack();

  await page.getByRole("link", { name: "Open in the SQL editor" }).click();
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("cell", { name: "42" })).toBeVisible();
});

test("saving never undoes another's version, and a viewer only reads", async ({ page, owner }) => {
  await owner.call("POST /datasets", { name: "clean", kind: "code" });
  await owner.load("clean", "print(1)", { file_name: "clean.py" });
  await owner.open(page, "/code/clean");
  await page.getByRole("button", { name: "Edit the code" }).click();
  const code = page.getByRole("textbox", { name: "clean.py" });
  await code.fill("print(2)");
  await owner.load("clean", "print('<b>3</b>')", { file_name: "clean.py" });
  await page.getByRole("button", { name: "Save as version 2" }).click();
  await expect(page.getByRole("alert")).toContainText("version 2");
  await expect(code).toHaveText("print(2)");
  await page.getByRole("button", { name: "Cancel" }).click();

  const viewer = await owner.addUser("analyst", "viewer");
  await viewer.open(page, "/code/clean");
  await expect(code).toHaveText("print('<b>3</b>')");
  await expect(page.getByRole("link", { name: "Open in the SQL editor" })).toBeHidden();
  await page.getByRole("button", { name: "Edit the code" }).focus();
  await expect(page.getByRole("tooltip")).toContainText("You need the write permission");
});

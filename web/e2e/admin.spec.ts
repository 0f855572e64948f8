import type { Page } from "@playwright/test";
import { expect, expectAccessible, Person, test } from "./support/index.ts";
import { choose, submit } from "./support/steps.ts";

function press(page: Page, row: string, name: string) {
  return page.getByRole("row", { name: row }).getByRole("button", { name, exact: true }).click();
}

test.use({ serveFlags: ["--quota-mb", "50"] });

test("an admin looks after roles, users and groups, and it is logged", async ({ page, owner }) => {
  const dialog = page.getByRole("dialog");
  await owner.open(page, "/roles");
  await page.getByRole("button", { name: "Add role" }).click();
  await dialog.getByRole("textbox", { name: "Name" }).fill("steward");
  await dialog.getByLabel("Approve", { exact: true }).check();
  await expect(dialog.getByLabel("Propose", { exact: true })).toBeChecked();
  await expectAccessible(page);
  await submit(page, "Add role");
  await expect(page.getByRole("row", { name: "steward" })).toContainText("approve");
  await expectAccessible(page);

  await page.goto("/users");
  await page.getByRole("button", { name: "Add user" }).click();
  await page.getByLabel("User name").fill("analyst");
  await choose(page, "Role on the workspace", "steward");
  await page.getByRole("button", { name: "Add attribute" }).click();
  await page.getByLabel("The name of attribute 1").fill("region");
  await page.getByLabel("The value of attribute 1").fill("north");
  await expectAccessible(page);
  await submit(page, "Add and invite");
  const link = await page.getByLabel("Invitation link").inputValue();
  await submit(page, "Done");
  await expect(page.getByRole("row", { name: "analyst" })).toContainText("Invited");
  await expectAccessible(page);
  const analyst = await Person.accept(link, "analyst");
  expect(await analyst.call("GET /me")).toMatchObject({
    attributes: { region: "north" },
    permissions: ["read", "propose", "approve"],
  });
  await press(page, "analyst", "Edit");
  await page.getByLabel("Remove attribute 1").click();
  await submit(page, "Save");
  await expect(page.getByRole("row", { name: "analyst" })).not.toContainText("north");

  await page.goto("/groups");
  await page.getByRole("button", { name: "Add group" }).click();
  await dialog.getByRole("textbox", { name: "Name" }).fill("payroll");
  await choose(page, "Members", "analyst");
  await page.keyboard.press("Tab");
  await submit(page, "Add group");
  await expect(page.getByRole("row", { name: "payroll" })).toContainText("analyst");
  await expectAccessible(page);

  await page.goto("/users");
  await page.getByLabel("More for analyst").click();
  await page.getByRole("menuitem", { name: "Disable" }).click();
  await submit(page, "Disable");
  await expect(page.getByRole("row", { name: "analyst" })).toContainText("Disabled");
  await expect(analyst.call("GET /me")).rejects.toThrow();

  await page.goto("/audit");
  await expect(page.getByRole("row", { name: "roles.set" })).toContainText("steward");
  await expectAccessible(page);
  await page.getByLabel("Operation").fill("groups.create");
  await page.keyboard.press("Enter");
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await press(page, "payroll", "Details");
  await expect(dialog).toContainText('"analyst"');
});

test("a key is shown once, and works until it is revoked", async ({ page, owner, request }) => {
  await owner.load("orders", "id\n1\n");
  await owner.open(page, "/keys");
  await page.getByRole("button", { name: "New key" }).press("Enter");
  await expect(page.getByLabel("What it is for")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "New key" })).toBeFocused();
  await page.keyboard.press("Enter");
  await page.getByLabel("What it is for").fill("Nightly load");
  await page.getByRole("radio", { name: "Push" }).check();
  await choose(page, "Datasets", "orders");
  await page.keyboard.press("Tab");
  await expectAccessible(page);
  await submit(page, "Make key");
  const secret = await page.getByRole("textbox", { name: "API key" }).inputValue();
  await expectAccessible(page);
  await submit(page, "Done");
  await expect(page.getByRole("row", { name: "Nightly load" })).toContainText("orders");
  await expectAccessible(page);
  expect(await page.content()).not.toContain(secret);

  const push = () =>
    request.post("/api/v1/datasets/orders/rows", {
      headers: { Authorization: `Bearer ${secret}` },
      data: { rows: [{ id: 2 }] },
    });
  expect((await push()).ok()).toBe(true);
  await press(page, "Nightly load", "Revoke");
  await submit(page, "Revoke");
  await expect(page.getByText("No keys")).toBeVisible();
  expect((await push()).status()).toBe(401);
});

test("jobs, exports, the trash and the quota", async ({ page, owner }) => {
  await owner.load("orders", "id\n1\n");
  await owner.load("drafts", "id\n1\n");
  await owner.call("POST /datasets/orders/exports", { file: "orders.csv" });
  const editor = await owner.addUser("editor", "editor");
  const wider = await editor.call("POST /uploads?name=wider.csv", "id,note\n2,new\n");
  await editor.call("POST /datasets/orders/loads", { files: [wider.id], add_columns: true });

  await owner.open(page, "/jobs");
  await expect(page.getByRole("row", { name: "editor" })).toContainText("Needs approval");
  await expectAccessible(page);
  await press(page, "editor", "Stop");
  await submit(page, "Stop job");
  await expect(page.getByRole("row", { name: "editor" })).toContainText("Cancelled");
  await page.getByLabel("State").selectOption("cancelled");
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await press(page, "editor", "Dismiss");
  await expect(page.getByText("No job is in that state")).toBeVisible();

  await page.goto("/exports");
  const saving = page.waitForEvent("download");
  await press(page, "orders.csv", "Download");
  expect((await saving).suggestedFilename()).toBe("orders.csv");
  await expectAccessible(page);
  await press(page, "orders.csv", "Delete");
  await submit(page, "Delete");
  await expect(page.getByText("No exports")).toBeVisible();

  await page.goto("/quota");
  await expect(page.getByText("of the 50 MB quota is free")).toBeVisible();
  await expectAccessible(page);

  await owner.call("DELETE /datasets/orders");
  await owner.call("DELETE /datasets/drafts");
  await page.getByRole("link", { name: "trash", exact: true }).click();
  await press(page, "drafts", "Delete for good");
  await submit(page, "Delete for good");
  await expect(page.getByRole("row", { name: "drafts" })).toBeHidden();
  await expectAccessible(page);
  await press(page, "orders", "Restore");
  await expect(page.getByText("The trash is empty")).toBeVisible();
  expect((await owner.call("GET /datasets")).datasets).toMatchObject([{ name: "orders" }]);
});

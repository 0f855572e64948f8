import { expect, expectAccessible, test } from "./support/index.ts";
import { choose, submit } from "./support/steps.ts";

const STAFF =
  "id,region,salary,card\n1,north,51234,4000111122223333\n2,south,62345,4000444455556666\n";

test("a dataset is shared with a policy, and previewed as its reader", async ({ page, owner }) => {
  await owner.load("staff", STAFF, { key: "id" });
  const analyst = await owner.addUser("analyst");
  await owner.call("PATCH /users/analyst", { attribute: { region: "north" } });
  await owner.open(page, "/datasets/staff/sharing");
  const dialog = page.getByRole("dialog");

  await page.getByRole("button", { name: "Share" }).click();
  await choose(page, "User or group", "analyst");
  await page.getByLabel("Limit what they see").check();
  await choose(page, "Partly masked", "card");
  await page.keyboard.press("Tab");
  await choose(page, "Hidden", "salary");
  await dialog.getByRole("textbox", { name: "Row filter" }).fill("regoin = $region ");
  await submit(page, "Share with this policy");
  await expect(dialog.getByRole("alert")).toContainText("regoin");
  await expectAccessible(page);
  await expect(analyst.rows("FROM staff")).rejects.toThrow("not_found");
  await dialog.getByRole("textbox", { name: "Row filter" }).fill("region = $region ");
  await submit(page, "Share with this policy");
  await expect(page.getByRole("row", { name: "analyst" })).toContainText("With a data policy");
  await expectAccessible(page);
  expect(await analyst.rows("FROM staff")).toEqual([[1, "north", "****3333"]]);

  await owner.call("PATCH /datasets/staff/structure", { add: ["team=text"] });
  await page.goto("/datasets/staff/policy");
  await choose(page, "Preview as a user", "analyst");
  const seen = page.getByRole("table", { name: "What analyst sees" });
  await expect(seen.locator("tbody tr")).toHaveText([/north\*{4}3333$/]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Review 1 new column" }).click();
  await dialog.getByLabel("team").check();
  await submit(page, "Show columns");
  await expect(seen).toContainText("team");
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await choose(page, "Shown as null", "region");
  await page.keyboard.press("Tab");
  await submit(page, "Save policy");
  await expect(seen).not.toContainText("north");
  await page.getByRole("button", { name: "Lift" }).click();
  await submit(page, "Lift policy");
  await expect(seen).toContainText("62345");
});

test("roles are given on the workspace and a collection, and inherited", async ({
  page,
  owner,
}) => {
  const { id } = await owner.call("POST /collections", { name: "People" });
  await owner.load("staff", STAFF, { collection: "People" });
  const analyst = await owner.addUser("analyst");
  await owner.call("POST /groups", { name: "payroll", members: ["analyst"] });
  const mayDo = async () => (await analyst.call("GET /datasets/staff")).permissions;

  await owner.open(page, "/sharing");
  await page.getByRole("button", { name: "Share" }).click();
  await choose(page, "User or group", "analyst");
  await submit(page, "Share");
  await expect(page.getByRole("row", { name: "analyst" })).toContainText("viewer");
  expect(await mayDo()).toEqual(["read"]);

  await page.goto(`/collections/${id}/sharing`);
  await page.getByRole("button", { name: "Share" }).click();
  await choose(page, "User or group", "payroll");
  await choose(page, "Role", "editor");
  await submit(page, "Share");
  await expect(page.getByRole("row", { name: "analyst" })).toContainText("from the workspace");
  await expect(page.getByRole("row", { name: "payroll" })).toContainText("editor");
  await expectAccessible(page);
  expect(await mayDo()).toContain("write");

  await page.goto("/datasets/staff/sharing");
  await page.getByRole("row", { name: "payroll" }).getByRole("link", { name: "People" }).click();
  await page.getByRole("row", { name: "payroll" }).getByText("Remove").click();
  await submit(page, "Remove role");
  await expect(page.getByRole("row", { name: "payroll" })).toBeHidden();
  expect(await mayDo()).toEqual(["read"]);
});

test("a restricted viewer sees no hidden value, and no control", async ({ page, owner }) => {
  await owner.load("staff", STAFF, { key: "id" });
  await owner.call("POST /datasets/staff/rows", {
    mode: "upsert",
    rows: [{ id: 1, region: "north", salary: 73456, card: 1 }],
  });
  const policy = { dataset: "staff", hide: ["salary"], filter: "region = 'north'" };
  const analyst = await owner.addUser("analyst", "viewer", policy);
  const expectNothingHidden = () =>
    expect(page.locator("body")).not.toContainText(/salary|south|51234|62345|73456/);

  await analyst.open(page, "/datasets/staff/schema");
  await expect(page.getByRole("table", { name: "Columns" })).toContainText("region");
  await expect(page.getByText("so you cannot change its structure")).toBeVisible();
  await expect(page.getByRole("textbox")).toHaveCount(0);
  await expectNothingHidden();
  await expectAccessible(page);

  await page.getByText("Version History").click();
  await expect(page.getByText("counts are left out")).toBeVisible();
  await page.getByLabel("More for version 1").click();
  await expect(page.getByRole("menuitem")).toHaveText(["Show its changes"]);
  await page.getByRole("menuitem").click();
  await expect(page.getByRole("dialog")).toContainText("north");
  await expectNothingHidden();
  await page.getByRole("dialog").getByLabel("Close").click();

  await page.goto("/datasets/staff/sharing");
  await expect(page.getByText("You need the share permission")).toBeVisible();
  await page.goto("/datasets/staff/policy");
  await expect(page.getByText("You need the restrict permission")).toBeVisible();
  await expectNothingHidden();
  await expectAccessible(page);

  await page.goto("/audit");
  await expect(page.getByText("This page is for admins")).toBeVisible();
});

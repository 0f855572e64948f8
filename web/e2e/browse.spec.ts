import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support/index.ts";

const grid = (page: Page) => page.getByRole("table", { name: "Datasets" });
const names = (page: Page) => grid(page).getByRole("link");
const tree = (page: Page) => page.getByRole("navigation", { name: "Collections" });

async function act(page: Page, subject: string, action: string) {
  await page.getByRole("button", { name: `Actions for ${subject}` }).click();
  await page.getByRole("menuitem", { name: action, exact: true }).click();
}

async function moveTo(page: Page, destination: string) {
  await page.getByRole("combobox", { name: "Destination" }).click();
  await page.getByRole("option", { name: destination, exact: true }).click();
  await page.getByRole("button", { name: "Move", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("collections are made, renamed, moved and deleted, and datasets filed", async ({
  page,
  owner,
}) => {
  await owner.load("orders", "id\n1\n");
  await owner.open(page, "/");
  await page.getByRole("button", { name: "New collection" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("<b>Sales<b>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Sales<b>");
  await act(page, "<b>Sales<b>", "Rename");
  await page.getByRole("textbox", { name: "Name" }).fill("Sales");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Add item" }).click();
  await page.getByRole("menuitem", { name: "Folder" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("Europe");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Europe");

  await tree(page).getByRole("link", { name: "All datasets" }).click();
  await act(page, "orders", "Move");
  await moveTo(page, "Sales/Europe");
  await tree(page).getByRole("link", { name: "Sales" }).click();
  await expect(grid(page)).toContainText("Sales/Europe");
  await expectAccessible(page);

  await tree(page).getByRole("link", { name: "Europe" }).click();
  await act(page, "Europe", "Delete");
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("alert")).toContainText("Europe");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Actions for Europe" })).toBeFocused();
  await act(page, "Europe", "Move");
  await moveTo(page, "Top level");
  await act(page, "orders", "Move to the trash");
  await page.getByRole("button", { name: "Move to the trash" }).click();
  await expect(page.getByText("Drop a file here")).toBeVisible();

  await tree(page).getByRole("link", { name: "Sales" }).click();
  await act(page, "Sales", "Delete");
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(tree(page).getByRole("link")).toHaveText(["All datasets", "Europe"]);
  await tree(page).getByRole("link", { name: "Europe" }).click();
  await page.getByRole("link", { name: "Share" }).click();
  await expect(page).toHaveURL(/\/collections\/.+\/sharing$/);
});

test("the grid shows status, rows, freshness and tags, and filters", async ({ page, owner }) => {
  const structure = { columns: [{ name: "id", type: "int64" }], refresh: "daily" };
  await owner.call("POST /datasets", { name: "stale", structure, tags: ["sales"] });
  await owner.load("stale", "id\n1\n2\n3\n", { as_of: "2020-01-01" });
  await owner.call("POST /datasets", { name: "fresh", structure, alias: "Währungen" });
  await owner.load("fresh", "id\n1\n");
  const { id } = await owner.call("POST /uploads?name=twice.csv", "id,note\n1,a\n1,b\n");
  await expect(
    owner.call("POST /datasets/twice/loads", { files: [id], key: ["id"] }),
  ).rejects.toThrow();

  await owner.open(page, "/");
  await expect(grid(page).getByRole("row")).toContainText([
    "Name",
    /fresh.*Available1Up to date/,
    /stale.*Available3Out of datesales/,
    /twice.*Failed/,
  ]);
  await expectAccessible(page);
  await expect(grid(page).getByRole("button", { name: /^Actions/ })).toHaveCount(2);
  await page.getByRole("searchbox").pressSequentially("währ");
  await expect(names(page)).toHaveText(["fresh"]);
  await page.getByRole("combobox", { name: "Tag" }).click();
  await page.getByRole("option", { name: "sales" }).click();
  await expect(page.getByText("No dataset matches")).toBeVisible();
  await page.getByRole("searchbox").clear();
  await expect(page).toHaveURL("/?tag=sales");
  await page.reload();
  await expect(names(page)).toHaveText(["stale"]);
});

test("2,000 datasets are paged and sorted, at a tablet's width", async ({ page, owner }) => {
  // Making them would take most of the suite's time, so one real summary is listed many times.
  await owner.call("POST /datasets", {
    name: "seed",
    alias: "A long alias ".repeat(9),
    tags: ["a rather long tag", "another long one", "third"],
  });
  const [seed] = (await owner.call("GET /datasets")).datasets;
  await page.route("**/api/v1/datasets?*", (route) => {
    const start = Number(new URL(route.request().url()).searchParams.get("cursor"));
    const datasets = Array.from({ length: 1000 }, (_, index) => ({
      ...seed,
      name: `set_${start + index}`,
      rows: (start + index) * 2500,
    }));
    return route.fulfill({ json: { datasets, next_cursor: start ? undefined : "1000" } });
  });
  await page.setViewportSize({ width: 820, height: 1100 });
  await owner.open(page, "/");
  await expect(page.getByText("1–25 of 2,000")).toBeVisible();
  await page.getByRole("button", { name: "Page 80" }).click();
  await expect(names(page).last()).toHaveText("set_1999");
  await page.getByRole("button", { name: "Rows" }).click();
  await page.getByRole("button", { name: "Rows" }).click();
  await expect(grid(page).getByRole("row").nth(1)).toContainText("4,997,500");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(820);
});

test("a restricted viewer sees what is shared, and no control for changing it", async ({
  page,
  owner,
}) => {
  await owner.call("POST /collections", { name: "Sales" });
  const { id: hidden } = await owner.call("POST /collections", { name: "Payroll" });
  await owner.load("orders", "id\n1\n2\n3\n", { collection: "Sales" });
  await owner.load("salaries", "id\n1\n", { collection: "Payroll" });
  const viewer = await owner.addUser("analyst", "viewer", { collection: "Sales" });
  await owner.call("PUT /datasets/orders/policies", { user: "analyst", filter: "id > 1" });

  await page.emulateMedia({ colorScheme: "dark" });
  await viewer.open(page, "/");
  await expect(tree(page).getByRole("link")).toHaveText(["All datasets", "Sales"]);
  await expect(names(page)).toHaveText(["orders"]);
  await expect(grid(page).getByRole("cell", { name: "2", exact: true })).toBeVisible();
  await tree(page).getByRole("link", { name: "Sales" }).click();
  const controls = /Add item|Quick add|New collection|Admin|Actions for Sales/;
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sales");
  await expect(page.getByRole("button", { name: controls })).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Actions for orders" }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Version history"]);
  await page.goto(`/collections/${hidden}`);
  await expect(page.getByText("There is nothing at this address")).toBeVisible();
});

test("the navigation counts the proposals that wait", async ({ page, owner }) => {
  await owner.load("orders", "id\n1\n");
  const editor = await owner.addUser("editor", "editor");
  await editor.call("PATCH /datasets/orders/structure", { add: ["note"] });
  await owner.open(page, "/");
  await expect(page.getByRole("link", { name: "Approvals 1" })).toBeVisible();
});

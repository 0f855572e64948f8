import type { Locator, Page } from "@playwright/test";
import { button, column, csv } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";
import { defineOntology, loadSupplier } from "./support/ontology.ts";
import { choose, submit } from "./support/steps.ts";

const graph = (page: Page) => page.getByRole("region", { name: "Ontology graph" });
const details = (page: Page) => page.getByRole("complementary", { name: "Details" });
const link = (within: Page | Locator, name: string) =>
  within.getByRole("link", { name, exact: true });

async function nameIt(page: Page, alias: string, name: string): Promise<void> {
  await page.getByLabel("Display name").fill(alias);
  await expect(page.getByLabel("Name in SQL")).toHaveValue(name);
}

async function act(page: Page, action: string): Promise<void> {
  await details(page).getByRole("button", { name: "Actions for" }).click();
  await page.getByRole("menuitem", { name: action }).click();
}

async function trashSelected(page: Page): Promise<void> {
  await act(page, "Move to the trash");
  await submit(page, "Move to the trash");
}

test("entities and links are added, edited and trashed in the graph", async ({ page, owner }) => {
  await loadSupplier(owner);
  await owner.call("PUT /entities/product", { dataset: "products" });
  await owner.call("PUT /entities/purchase", { dataset: "orders" });
  await owner.open(page, "/datasets/customers/used-by");
  await link(page, "Open the ontology editor").click();
  await nameIt(page, "Customer", "customer");
  await expect(page.getByRole("combobox", { name: "Display column" })).toHaveValue("name");
  await expectAccessible(page);
  await submit(page, "Create entity");
  await expect(details(page).getByRole("heading")).toHaveText("Customer");

  // Drawn with the pointer, its columns come from the relationship.
  await graph(page).getByTitle("Drag to link purchase").hover();
  await page.mouse.down();
  const target = (await link(graph(page), "Customer customers").boundingBox())!;
  await page.mouse.move(target.x + 40, target.y + 20, { steps: 4 });
  await page.mouse.up();
  await nameIt(page, "Placed by", "placed_by");
  await submit(page, "Create link");
  await expect(details(page)).toContainText("by buyer");
  expect(await owner.rows("SELECT count(*) FROM placed_by")).toEqual([[3]]);

  await link(graph(page), "purchase orders").press("Enter");
  await expect(details(page).getByRole("heading")).toBeFocused();
  await button(page, "Link to…").press("Enter");
  await nameIt(page, "Holds", "holds");
  await choose(page, "To entity", "product");
  await page.getByRole("radio", { name: "By columns" }).press("ArrowRight");
  await choose(page, "Joining dataset", "order_lines");
  await submit(page, "Create link");
  await expect(details(page)).toContainText("order_lines");
  await button(page, "Edit").click();
  await page.getByLabel("Display name").fill("Contains");
  await submit(page, "Save link");
  await expect(link(graph(page), "Contains")).toBeVisible();
  await expectAccessible(page);

  await link(graph(page), "product products").click();
  await expect(details(page).getByRole("heading")).toHaveText("product");
  await button(page, "Edit").click();
  await choose(page, "Display column", "title");
  await submit(page, "Save entity");
  await expect(details(page)).toContainText("Display columntitle");
  await trashSelected(page);
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("holds");
  await submit(page, "Cancel");
  for (const name of ["Contains", "product products"]) {
    await link(graph(page), name).click();
    await expect(link(graph(page), name)).toHaveAttribute("aria-current", "true");
    await trashSelected(page);
    await expect(link(graph(page), name)).toHaveCount(0);
  }

  await owner.addUser("analyst", "viewer", { dataset: "customer" });
  await link(graph(page), "Customer customers").click();
  await act(page, "Share");
  await expect(page.getByRole("row", { name: "analyst" })).toBeVisible();
});

test("instances are found, and their links followed both ways", async ({ page, owner }) => {
  await loadSupplier(owner);
  await defineOntology(owner);
  await owner.load(
    "customers",
    csv("id,name,email", 28, (n) => [n + 2, `Shop ${n}`, ""]),
  );
  await owner.open(page, "/datasets/customers/used-by");
  await expect(column(page, "Entities", 3)).toHaveText(["Customer"]);
  await expect(column(page, "Links", 3)).toHaveText(["Placed by"]);
  await expect(link(page, "Open the ontology editor")).toHaveCount(0);
  await link(page, "customer").click();
  await link(page, "Instances").click();
  await button(page, "Go to the next page").click();
  await expect(column(page, "Instances", 1)).toHaveText(["26", "27", "28", "29", "30"]);
  await page.getByLabel("Find by name").fill("CAFÉ");
  await expect(column(page, "Instances", 1)).toHaveText(["2"]);
  await link(page, "Café <b>Nord</b>").click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Café <b>Nord</b>");
  const purchases = "Instances of Purchase → Placed by → this";
  await expect(column(page, purchases, 1)).toHaveText(["11", "12"]);
  await link(page, "11").click();
  await expect(column(page, "Instances of Purchase → Replaces → this", 1)).toHaveText(["12"]);
  await expect(page.getByRole("region", { name: "Replaces → Purchase" })).toContainText("None");
  await expectAccessible(page);
  await link(page, "Flour").click();
  await expect(column(page, "Instances of Purchase → Holds → this", 1)).toHaveText(["10", "11"]);
});

test("a restricted viewer follows links only to what they may see", async ({ page, owner }) => {
  await loadSupplier(owner);
  await defineOntology(owner);
  const viewer = await owner.addUser("analyst", "viewer");
  const policy = { user: "analyst", filter: "id = 2", hide: ["email"] };
  await owner.call("PUT /datasets/customers/policies", policy);
  await page.emulateMedia({ colorScheme: "dark" });
  await viewer.open(page, "/ontology?entity=customer");
  await expect(details(page)).toContainText("Display columnname");
  await expect(details(page)).not.toContainText("email");
  for (const name of ["Add entity", "Add link", "Edit", "Link to…"]) {
    await expect(button(page, name)).toBeDisabled();
  }
  await expect(graph(page).getByTitle("Drag to link")).toHaveCount(0);
  await expectAccessible(page);

  await link(page, "Instances").click();
  await expect(column(page, "Instances", 1)).toHaveText(["2"]);
  await expect(page.getByRole("main")).not.toContainText("email");
  await page.goto("/ontology/purchase/instance?key=10");
  await expect(page.getByRole("region", { name: "Placed by → Customer" })).toContainText("None");
  await page.goto("/ontology/customer/instance?key=1");
  await expect(page.getByText("There is no such instance")).toBeVisible();
});

test("a relationship's cell opens the row that it points at", async ({ page, owner }) => {
  await loadSupplier(owner);
  await owner.open(page, "/datasets/orders/data");
  const links = page.getByRole("table", { name: "Rows" }).getByRole("link");
  await expect(links).toHaveText(["1", "2", "2"]);
  await links.last().click();
  await expect(column(page, "Rows", 2)).toHaveText(["Café <b>Nord</b>"]);
});

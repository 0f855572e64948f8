import { readFileSync } from "node:fs";
import { expect, expectAccessible, test } from "./support/index.ts";

test("versions are previewed, compared, named and restored", async ({ page, owner }) => {
  const rows = Array.from({ length: 30 }, (_, id) => `${id},open,${id}.50`);
  const load = (lines: string[], mode: string) =>
    owner.load("orders", ["id,status,amount", ...lines].join("\n"), { key: "id", mode });
  await load(rows, "append");
  await load(["0,shipped,0.50", ...rows.slice(2), "99,open,1.00"], "replace");
  const bad = await owner.call("POST /uploads?name=bad.csv", "id,status,amount\n77,open,much\n");
  await expect(owner.call("POST /datasets/orders/loads", { files: [bad.id] })).rejects.toThrow();
  await owner.call("PATCH /datasets/orders", { alias: "First alias", tags: ["sales"] });
  await owner.call("PATCH /datasets/orders", { alias: "Second alias" });
  await owner.open(page, "/datasets/orders/history");
  const dialog = page.getByRole("dialog");
  const versions = page.getByRole("table", { name: "Versions" }).getByRole("row");
  const act = async (version: number, action: string) => {
    await page.getByLabel(`More for version ${version}`).click();
    await page.getByRole("menuitem", { name: action }).click();
  };

  await expect(versions.nth(1).getByRole("cell")).toContainText([
    "Latest",
    "Replace",
    "owner",
    "1",
    "1",
    "1",
    "30",
  ]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Reasons" }).click();
  await expect(dialog).toContainText("much");
  await page.keyboard.press("Escape");

  await page.getByLabel("Preview version 1").click();
  await expect(dialog.locator("tbody tr")).toHaveCount(25);
  await expectAccessible(page);
  for (const [kind, start] of [
    ["Exact CSV", /^id,status,amount\s+0,open/],
    ["Parquet", /^PAR1/],
  ] as const) {
    await dialog.getByRole("button", { name: "Download" }).click();
    const saving = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: kind }).click();
    expect(readFileSync(await (await saving).path(), "latin1")).toMatch(start);
  }
  await page.goBack();

  await page.getByRole("button", { name: "Compare versions" }).click();
  await expect(dialog.locator("td[data-tone]")).toHaveText(["open", "shipped"]);
  const shade = (text: string) =>
    dialog
      .getByRole("cell", { name: text })
      .first()
      .evaluate((cell) => getComputedStyle(cell).background);
  expect(await shade("shipped")).not.toBe(await shade("0.50"));
  await expect(dialog.locator("tr[data-tone=added]")).toContainText("99");
  await expectAccessible(page);
  await dialog.getByRole("combobox", { name: "From" }).click();
  await page.getByRole("option", { name: "Before the first" }).click();
  await expect(dialog).toContainText("30 added");
  await dialog.getByLabel("Close").click();

  await act(1, "Name");
  await dialog.getByRole("textbox").fill("opening");
  await page.keyboard.press("Enter");
  await expect(versions.nth(2)).toContainText("opening");
  await act(1, "Restore");
  await expect(dialog).toContainText("Nothing has been written yet.");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Restore" }).click();
  await expect(versions.nth(1)).toContainText("Restore of version 1");
  expect(await owner.rows("SELECT status FROM orders WHERE id = 0")).toEqual([["open"]]);

  await page.getByLabel("Preview Details, revision 1").click();
  await expect(dialog).toContainText("First alias");
  await dialog.getByRole("button", { name: "Restore" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("First alias");

  await owner.call("PATCH /datasets/orders/structure", { add: ["note=text"] });
  await page.reload();
  await page.getByLabel("Preview Structure version 1").click();
  await expect(dialog.getByRole("table", { name: "Columns" }).locator("tbody tr")).toHaveCount(3);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Propose to restore" }).click();
  await expect(dialog).toBeHidden();
  await page.getByText("Schema", { exact: true }).click();
  await expect(page.getByRole("article")).toContainText("Remove the column note.");
});

test("an object dataset has versions of files, and no schema", async ({ page, owner }) => {
  await owner.call("POST /datasets", { name: "papers", kind: "object" });
  await owner.load("papers", "first", { file_name: "a.txt" });
  await owner.load("papers", "second", { file_name: "a.txt" });
  await owner.open(page, "/datasets/papers/history?version=1");
  const saving = page.waitForEvent("download");
  await page.getByRole("dialog").getByRole("button", { name: "a.txt" }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toBe("first");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Compare versions" }).click();
  await expect(page.getByRole("dialog")).toContainText("1 updated");

  await page.goto("/datasets/papers/schema");
  await expect(page.getByText("Files have no schema")).toBeVisible();
});

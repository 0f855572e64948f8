import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import { button, column, csv, runSql } from "./support/grid.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

// More rows than an answer holds. The last two are far from the rest, and off the earth.
const TRIPS = csv("id,day,fare,lat,lng", 12_002, (n) => [
  n,
  `2025-03-0${1 + (n % 3)}`,
  "0.10",
  ...(n <= 12_000 ? [48 + (n % 100) / 50, 2 + (n % 77) / 20] : [n === 12_001 ? -34 : 99, 151]),
]);

const show = (page: Page, view: string) => page.getByText(view, { exact: true }).click();

test("the map and the chart cover the whole result", async ({ page, owner }) => {
  await owner.load("trips", TRIPS);
  await owner.open(page, "/datasets/trips/data");
  await show(page, "Map");
  await expect(page.getByText("12,001 rows with valid coordinates in lat, lng")).toBeVisible();
  await button(page, "1 row near -34.000, 151.000").press("Enter");
  await expect(column(page, "Rows at the marker", 1)).toHaveText(["12001"]);
  await expectAccessible(page);

  await show(page, "Heatmap");
  const isPainted = (canvas: HTMLCanvasElement) =>
    canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  await expect.poll(() => page.locator(".leaflet-heat-pane canvas").evaluate(isPainted)).toBe(true);

  await show(page, "Chart");
  await page.getByLabel("Summary").selectOption("Sum");
  const chart = page.getByRole("figure");
  await expect(chart).toContainText("Sum of fare for each day in UTC, over 12,002 rows");
  await chart.getByRole("application").focus();
  await expect(chart.getByRole("status")).toHaveText("2025-03-01 · 4,000 rows400.00");
  await expectAccessible(page);

  await button(page, "SQL scratchpad").click();
  await runSql(page, "SELECT day, fare * 2 FROM trips WHERE id > 2; -- no places");
  await expect(chart).toContainText("of fare * 2 for each day in UTC, over 12,000 rows");
  await expect(page.getByText("Map", { exact: true })).toHaveCount(0);
  expect((await owner.call("GET /queries")).queries).toHaveLength(1);
});

test.describe("with a tile server", () => {
  const asked: string[] = [];
  test.use({
    serveFlags: async ({}, use) => {
      const tiles = createServer((request, response) => {
        asked.push(request.url!);
        response.setHeader("Content-Type", "image/svg+xml");
        response.end('<svg xmlns="http://www.w3.org/2000/svg"/>');
      });
      await once(tiles.listen(0, "127.0.0.1"), "listening");
      const { port } = tiles.address() as AddressInfo;
      await use(["--map-tiles", `http://127.0.0.1:${port}/{z}/{x}/{y}.svg`]);
      tiles.close();
    },
  });

  test("GeoJSON points are mapped over its tiles", async ({ page, owner }) => {
    const features = [
      [10.75, 59.91],
      [-9.14, 38.72],
    ].map((coordinates, id) => ({
      type: "Feature",
      properties: { id },
      geometry: { type: "Point", coordinates },
    }));
    const file = JSON.stringify({ type: "FeatureCollection", features });
    await owner.load("ports", file, { file_name: "ports.json" });
    await owner.open(page, "/datasets/ports/data?view=map");
    await expect(button(page, "1 row near 59.910, 10.750")).toBeVisible();
    await expect.poll(() => asked[0]).toMatch(/^\/\d+\/\d+\/\d+\.svg$/);
    await expect(page.getByText("Chart", { exact: true })).toHaveCount(0);

    await button(page, "SQL scratchpad").click();
    await runSql(page, `SELECT '{"type": "Point", "coordinates": [1, 2]}'::JSON AS spot`);
    await expect(button(page, "1 row near 2.000, 1.000")).toBeVisible();
  });
});

// Each test gets a server of its own, and fails if its page logs an error.
//
//   test("a viewer sees the rows", async ({ page, owner }) => {
//     await owner.load("orders", "id\n1\n", { key: "id" });
//     const viewer = await owner.addUser("analyst", "viewer", { dataset: "orders" });
//     await viewer.open(page, "/datasets/orders/data");
//     await expectAccessible(page);
//   });
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { Person } from "./person.ts";
import { type Server, startServer } from "./server.ts";

export { dropFiles, exampleText } from "./files.ts";
export { PASSWORD, Person } from "./person.ts";
export { example } from "./server.ts";
export { expect };

// The browser logs every refusal, though the app expects and shows them.
const REFUSAL = /^Failed to load resource: the server responded with a status of 4\d\d/;

interface Fixtures {
  /** Flags for `varve serve`, set by `test.use`. */
  serveFlags: string[];
  server: Server;
  /** The workspace's owner, called `owner`. A test that leaves it out meets a first run. */
  owner: Person;
}

export const test = base.extend<Fixtures>({
  serveFlags: [[], { option: true }],
  server: async ({ serveFlags }, use) => {
    const server = await startServer(serveFlags);
    await use(server);
    await server.stop();
  },
  baseURL: ({ server }, use) => use(server.url),
  owner: async ({ server }, use) => use(await Person.accept(server.setupLink, "owner")),
  context: async ({ context }, use) => {
    // A breach of the content security policy is a console error too.
    const errors: string[] = [];
    context.on("weberror", (thrown) => errors.push(String(thrown.error().stack)));
    context.on("console", (message) => {
      if (message.type() === "error" && !REFUSAL.test(message.text())) errors.push(message.text());
    });
    await use(context);
    expect(errors, "The browser's console").toEqual([]);
  },
});

/** Fails on any serious or critical finding of axe. */
export async function expectAccessible(page: Page): Promise<void> {
  // Text that is still fading in has too little contrast.
  await page.evaluate(() =>
    Promise.allSettled(
      document
        .getAnimations()
        .filter((animation) => animation instanceof CSSTransition)
        .map((transition) => transition.finished),
    ),
  );
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect(findings).toEqual([]);
}

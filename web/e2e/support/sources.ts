// What feeds read in journeys: a folder that the server may read, and a web server.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "./index.ts";

export const TOKEN = "a-token-for-tests";

interface Api {
  url: string;
  /** The JSON at each path, for those who send TOKEN. Any other path is not found. */
  pages: Record<string, unknown>;
  /** The `webhook-signature` of each POST so far. */
  signatures: unknown[];
}

export const test = base.extend<{ folder: string; api: Api }>({
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "varve-source-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  serveFlags: ({ folder }, use) => use(["--source-roots", folder]),
  api: async ({}, use) => {
    const api: Api = { url: "", pages: {}, signatures: [] };
    const server = createServer(({ method, url = "", headers }, response) => {
      if (method === "POST") api.signatures.push(headers["webhook-signature"]);
      else if (headers.authorization !== `Bearer ${TOKEN}`) response.statusCode = 401;
      else if (!(url in api.pages)) response.statusCode = 404;
      response.end(JSON.stringify(response.statusCode === 200 ? api.pages[url] : {}));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    api.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await use(api);
    server.close().closeAllConnections();
  },
});

// Writes the API's types, from the OpenAPI document that the built program serves.
import { writeFileSync } from "node:fs";
import generate, { astToString } from "openapi-typescript";
import { startServer } from "../e2e/support/server.ts";

const server = await startServer();
try {
  const document = await (await fetch(`${server.url}/openapi.json`)).json();
  const types = await generate(document, { defaultNonNullable: false, silent: true });
  writeFileSync("src/api/schema.d.ts", astToString(types));
} finally {
  await server.stop();
}

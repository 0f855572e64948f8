// The real program, serving a fresh workspace on a free port.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const ROOT = resolve(import.meta.dirname, "../../..");
const PROGRAM = join(ROOT, "build/release/varve");

/** The path of a file in examples/. */
export function example(name: string): string {
  return join(ROOT, "examples", name);
}

export interface Server {
  url: string;
  setupLink: string;
  /** Runs a command on the served folder, from the repository's root, and gives its JSON answer. */
  cli: (...words: string[]) => Promise<unknown>;
  stop: () => Promise<void>;
}

async function firstLine(child: ChildProcess): Promise<string> {
  for await (const line of createInterface(child.stdout!)) return line;
  throw new Error("varve serve ended before it gave its address.");
}

/** `flags` go to `varve serve`. */
export async function startServer(flags: string[] = []): Promise<Server> {
  const workspace = mkdtempSync(join(tmpdir(), "varve-web-"));
  const common = ["-w", workspace, "--json"];
  const child = spawn(PROGRAM, [...common, "serve", "--port", "0", ...flags], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exit = once(child, "exit");
  createInterface(child.stderr).on("line", (line) => {
    if (!line.includes('"info"')) console.error(line);
  });
  const started = JSON.parse(await firstLine(child));
  if (!started.url) throw new Error(`varve serve refused: ${JSON.stringify(started)}`);
  return {
    url: started.url,
    setupLink: started.setup_link,
    async cli(...words) {
      const run = await promisify(execFile)(PROGRAM, [...common, ...words], { cwd: ROOT });
      return JSON.parse(run.stdout);
    },
    async stop() {
      child.kill();
      await exit;
      rmSync(workspace, { recursive: true });
    },
  };
}

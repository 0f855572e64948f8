// A folder of files for a source: two file sets, two tables that join, and a file that is broken.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { csv } from "./grid.ts";
import { test as base } from "./sources.ts";

/** Ten orders, with ids after `before`. */
export function orders(before: number): string {
  return csv("order_id,customer_id,amount", 10, (n) => [before + n, n, `${n}.50`]);
}

const FILES = {
  "crm/customers.csv": csv("customer_id,email,phone", 12, (n) => [
    n,
    `person${n}@example.org`,
    `+44 20 7946 0${100 + n}`,
  ]),
  "crm/broken.csv": 'id,note\n1,"never closed\n',
  "archive/2023.csv": orders(900),
  "sales/month=1/orders.csv": orders(100),
  "sales/month=2/orders.csv": orders(200),
  "sales/month=3/orders.csv": orders(300),
  "returns/a.csv": orders(400),
  "returns/b.csv": orders(500),
  "returns/c.csv": orders(600),
};

interface Lake {
  folder: string;
  write: (path: string, content: string) => void;
}

/** Its server may read `lake.folder`. */
export const test = base.extend<{ lake: Lake }>({
  lake: async ({ folder }, use) => {
    function write(path: string, content: string): void {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    for (const [path, content] of Object.entries(FILES)) write(path, content);
    await use({ folder, write });
  },
});

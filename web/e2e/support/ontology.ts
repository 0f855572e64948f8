// A small bakery supplier, whose datasets join in each way that a link can.
import type { Person } from "./person.ts";

/** Customers, their orders with a relationship to them, products, and the lines that join those. */
export async function loadSupplier(owner: Person): Promise<void> {
  const customers = "id,name,email\n1,Alder Bakery,a@example.org\n2,Café <b>Nord</b>,n@example.org";
  await Promise.all([
    owner.load("customers", customers, { key: "id" }),
    owner.load("products", "sku,title\nA&1,Flour\nB/2,Yeast\n", { key: "sku" }),
    owner.load("order_lines", "order_id,sku\n10,A&1\n10,B/2\n11,A&1\n"),
  ]);
  const structure = {
    columns: ["order_id", "buyer", "replaces"].map((name) => ({ name, type: "int64" })),
    key: ["order_id"],
    relationships: [{ columns: ["buyer"], to: "customers" }],
  };
  await owner.call("POST /datasets", { name: "orders", structure });
  await owner.load("orders", "order_id,buyer,replaces\n10,1,\n11,2,\n12,2,11\n13,,\n");
}

export async function defineOntology(owner: Person): Promise<void> {
  const entity = (name: string, alias: string, dataset: string, display?: string) =>
    owner.call(`PUT /entities/${name}`, { alias, dataset, display });
  await entity("customer", "Customer", "customers", "name");
  await entity("purchase", "Purchase", "orders");
  await entity("product", "Product", "products", "title");
  const link = (name: string, alias: string, to: string, join: Record<string, unknown>) =>
    owner.call(`PUT /entity-links/${name}`, { alias, from: "purchase", to, ...join });
  await link("placed_by", "Placed by", "customer", { from_columns: ["buyer"] });
  await link("holds", "Holds", "product", { through: "order_lines" });
  await link("replaces", "Replaces", "purchase", { from_columns: ["replaces"] });
}

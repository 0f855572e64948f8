// Orders that point at customers, one of them at a customer who is not there.
import type { Person } from "./person.ts";

const ORDER_HEADER = "id,customer_id,placed,amount";

const ORDERS = `${ORDER_HEADER}
1,1,2025-01-05,10.50
2,1,2025-02-10,4.25
3,2,2025-02-11,7.00
4,9,2025-03-01,1.00
`;

export async function openShop(owner: Person): Promise<void> {
  await owner.load("customers", "customer_id,town\n1,Leeds\n2,York\n", { key: "customer_id" });
  const columns = [
    { name: "id", type: "int64" },
    { name: "customer_id", type: "int64" },
    { name: "placed", type: "date" },
    { name: "amount", type: "decimal(18,2)" },
  ];
  const relationships = [{ columns: ["customer_id"], to: "customers" }];
  await owner.call("POST /datasets", {
    name: "orders",
    structure: { columns, key: ["id"], relationships },
  });
  await owner.load("orders", ORDERS);
}

/** Makes another version of orders, in which York has 20.00 more. */
export async function addOrder(owner: Person, id = 5): Promise<void> {
  await owner.load("orders", `${ORDER_HEADER}\n${id},2,2025-03-02,20.00\n`);
}

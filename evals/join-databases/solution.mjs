import { readTable } from "fumehood:data";
import fs from "node:fs";
import { DatabaseSync } from "node:sqlite";

const shop = new DatabaseSync("shop.sqlite", { readOnly: true });
const customer = shop.prepare("select country from customers where id = ? and not is_test");
const totals = {};
for (const { customer_id, cents } of await readTable("orders.parquet")) {
  const country = customer.get(customer_id)?.country;
  if (country) totals[country] = (totals[country] ?? 0) + cents;
}
fs.writeFileSync("totals.json", JSON.stringify(totals));

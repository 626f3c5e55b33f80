import { quickjs } from "/lib/index.js";
import { watchPauses } from "./pauses.js";

const provider = quickjs({ memoryBytes: 2 ** 30, timeMs: 300_000 });

const making = (count) => `
  import { readCells, writeCells, writeTable } from "fumehood:data";
  const Orders = Array.from({ length: ${count} }, (_, n) => ({ units: (n % 17) + 1, price: n % 100 }));
  await writeTable("a.xlsx", { Summary: [{ tax: 0, total: 0 }], Orders });
  await writeCells("a.xlsx", {
    "Orders!C2:C${count + 1}": { formula: "=ROUND(A2*B2*(1+Summary!$A$2),2)" },
    "Orders!D2:D${count + 1}": { formula: "=SUM(D1,C2)" },
    "Summary!B2": { formula: "=Orders!D${count + 1}" },
  });`;
const CHANGE = 'await writeCells("a.xlsx", { "Summary!A2": 1 });';
const CHECK = `console.log((await readCells("a.xlsx", "Summary!B2"))["Summary!B2"].value ===
  Orders.reduce((sum, { units, price }) => sum + 2 * units * price, 0))`;

export default async function (count) {
  const sandbox = await provider.create();
  await sandbox.run({ code: making(count) });
  const began = performance.now();
  const endWatch = watchPauses();
  await sandbox.run({ code: CHANGE });
  const elapsed = performance.now() - began;
  const longestPause = endWatch();
  const { stdout, stderr } = await sandbox.run({ code: CHECK });
  await sandbox.delete();
  return { printed: stdout + stderr, elapsed, longestPause };
}

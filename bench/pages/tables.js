import { quickjs } from "/lib/index.js";
import { watchPauses } from "./pauses.js";

const REGIONS = ["North", "South", "East", "West"];
const GROUP = `
  const rows = await readTable("sales.csv");
  const totals = {};
  for (const { region, units, price } of rows) totals[region] = (totals[region] ?? 0) + units * price;
  console.log(JSON.stringify(totals));`;

const tables = new Map();
const worker = new Worker("/bench/tables-plain-worker.js", { type: "module" });
const provider = quickjs({ memoryBytes: 2 ** 30, timeMs: 300_000 });

function makeTable(count) {
  const totals = {};
  const lines = Array.from({ length: count }, (_, id) => {
    const [region, units, price] = [REGIONS[id % 4], (id % 17) + 1, ((id * 7919) % 10_000) / 100];
    totals[region] = (totals[region] ?? 0) + units * price;
    const date = new Date(Date.UTC(2025, 0, 1 + (id % 730))).toISOString().slice(0, 10);
    return [id, date, region, `Product ${id % 997}`, units, price].join();
  });
  const text = `id,date,region,product,units,price\n${lines.join("\n")}`;
  return { bytes: new TextEncoder().encode(text), answer: JSON.stringify(totals) };
}

const contestants = {
  plain: (bytes) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve({ printed: data });
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.postMessage({ code: GROUP, bytes });
    }),
  async fumehood(bytes) {
    const sandbox = await provider.create();
    const { stdout, stderr } = await sandbox.run({
      code: `import { readTable } from "fumehood:data"; ${GROUP} console.log(process.memoryUsage().heapTotal);`,
      files: { "sales.csv": bytes },
    });
    await sandbox.delete();
    const [printed, heapBytes] = (stdout + stderr).split("\n");
    return { printed, heapBytes: Number(heapBytes) };
  },
};

export default async function ({ contestant, count }) {
  if (!tables.has(count)) tables.set(count, makeTable(count));
  const { bytes, answer } = tables.get(count);
  const began = performance.now();
  const endWatch = watchPauses();
  const result = await contestants[contestant](bytes);
  const longestPause = endWatch();
  return { ...result, answer, longestPause, elapsed: performance.now() - began };
}

import { quickjs } from "/lib/index.js";
import { watchPauses } from "./pauses.js";

const GROUP = "SELECT region, count(*), sum(units * cents) FROM sales GROUP BY region";
const CODE = `
  const db = new (require("node:sqlite").DatabaseSync)("sales.db");
  for (const row of db.prepare("${GROUP}").all()) console.log(Object.values(row).join("|"));
  db.close();`;

const worker = new Worker("/bench/sqlite-plain-worker.js", { type: "module" });
const sandbox = await quickjs({ timeMs: 300_000 }).create();
const bytes = new Uint8Array(await (await fetch("/bench/sales.db")).arrayBuffer());
await sandbox.run({ files: { "sales.db": bytes }, code: "" });
const wasm = await (await fetch("/bench/sqlite3.wasm")).arrayBuffer();

const print = async (work) => {
  const { stdout, stderr } = await sandbox.run(work);
  return stdout + stderr;
};

const contestants = {
  plain: () =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.postMessage({ sql: GROUP, bytes, wasm });
    }),
  code: () => print({ code: CODE }),
  command: () => print({ command: `sqlite3 sales.db "${GROUP}"` }),
};

export default async function (contestant) {
  const began = performance.now();
  const endWatch = watchPauses();
  const printed = await contestants[contestant]();
  const longestPause = endWatch();
  return { printed, longestPause, elapsed: performance.now() - began };
}

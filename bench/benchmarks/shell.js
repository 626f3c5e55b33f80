import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { bundlePage, loadPage } from "../support/page-module.js";
import { race } from "../support/race.js";

const ROUNDS = 3;
const MB = 2 ** 20;
const SIZE = 90 * MB;

const BYTES = `const b = fs.readFileSync("log");`;
const TEXT = `const t = fs.readFileSync("log", "utf8");`;
const TAIL = `${BYTES} let s = b.length - 1; for (let n = 0; n < 3; n++) s = b.lastIndexOf(10, s - 1);
  process.stdout.write(b.subarray(s + 1))`;
/** Each command, and a quick way to do the same in the sandbox's node. */
const WORK = {
  "head -3 log": `${BYTES} let e = 0; for (let n = 0; n < 3; n++) e = b.indexOf(10, e) + 1;
    process.stdout.write(b.subarray(0, e))`,
  "tail -3 log": TAIL,
  "cat log | tail -3": TAIL,
  "wc -l < log": `${TEXT} let n = 0; for (let at = -1; (at = t.indexOf("\\n", at + 1)) >= 0; ) n++; console.log(n)`,
  "wc -w < log": `${TEXT} let n = 0; for (const line of t.split("\\n")) if (line) n += line.trim().split(" ").length; console.log(n)`,
  "grep ERROR log": `${TEXT} for (let at = 0; (at = t.indexOf("ERROR", at)) >= 0; )
    console.log(t.slice(t.lastIndexOf("\\n", at) + 1, (at = t.indexOf("\\n", at))))`,
  "cat log | grep -cE 'took 9[0-9]{2}ms'": `${TEXT} console.log(t.match(/took 9[0-9]{2}ms/g).length)`,
};

export const title = `the shell's tools on a file of 90 MB; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  await bundlePage("shell");
  const rows = [];
  for (const [command, code] of Object.entries(WORK)) {
    // A new context has a process of its own, whose peak is then this command's.
    const context = await bench.browser.createBrowserContext();
    const before = await renderers(bench.browser);
    const run = await loadPage({ ...bench, browser: context }, "shell");
    await run({ size: SIZE });
    const ids = (await renderers(bench.browser)).filter((id) => !before.includes(id));
    const resting = memoryOf(ids, "VmRSS");
    const { printed } = await run({ command });
    const peak = memoryOf(ids, "VmHWM");

    const time = (command) => async () => {
      const result = await run({ command });
      assert.equal(result.printed, printed);
      return result.elapsed;
    };
    const times = await race({ shell: time(command), node: time(`node -e '${code}'`) }, ROUNDS);
    await context.close();
    const name = `\`${command.replace("|", "\\|")}\``;
    const node = { name: "node", ...times.node, unit: "ms" };
    rows.push(
      { ...node, name: `${name}, in node`, isDetail: true },
      {
        name,
        ...times.shell,
        unit: "ms",
        baseline: node,
        target: { atMost: 2 * node.value, name: "2 ×" },
      },
      {
        name: `${name}, memory`,
        value: (peak - resting) / MB,
        unit: "MB",
        baseline: { name: "the file", value: SIZE / MB },
        target: { atMost: (3 * SIZE) / MB, name: "3 ×" },
      },
    );
  }
  return rows;
}

async function renderers(browser) {
  const session = await browser.target().createCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
}

/** As Linux counts it, for the largest of the processes. */
function memoryOf(ids, field) {
  const pattern = new RegExp(`${field}:\\s*(\\d+) kB`);
  return Math.max(
    ...ids.map((id) => 1024 * pattern.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]),
  );
}

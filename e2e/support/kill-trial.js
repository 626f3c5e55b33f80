// Kills a real browser at random moments of turns that make host calls, and checks what it kept.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import sirv from "sirv";
import { findChromium } from "../../scripts/chromium.js";
import { call, startModel } from "./model-server.js";
import { listen } from "./site.js";

const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="module">
${readFileSync(new URL("kill-page.js", import.meta.url))}</script>`;

export const FLAGS = [
  "--headless",
  "--no-sandbox",
  "--no-first-run",
  "--disable-gpu",
  "--disable-background-networking",
  "--disable-component-update",
];

/**
 * `counted` lives in a variable and in files, which must agree at the start of every run. Two of
 * them are large enough for each size of chunk, and every run changes them.
 */
const counting = (payment) => `
  const fs = require("fs");
  const filed = fs.existsSync("count") ? Number(fs.readFileSync("count", "utf8")) : 0;
  if (filed !== (globalThis.counted ?? 0)) console.log("MISMATCH", filed, globalThis.counted);
  const rows = (size, count) => String(count).repeat(50) + Array.from({ length: size / 50 }, (_, n) => (n + ",").padStart(50, "-")).join("") + count;
  for (const size of [100_000, 1_200_000]) {
    if (filed > 0 && fs.readFileSync(size + ".csv", "utf8") !== rows(size, filed)) console.log("MISMATCH", size);
    fs.writeFileSync(size + ".csv", rows(size, filed + 1));
  }
  ${payment ? `await host.pay({ payment: ${payment} });` : ""}
  fs.writeFileSync("count", String((globalThis.counted = filed + 1)));`;

/** Each list in the result names the breaches of one promise. The profile goes in `folder`. */
export async function killTrial({ kills, seed, folder }) {
  const result = {
    lost: [],
    repeated: [],
    unusable: [],
    variablesLost: [],
    events: 0,
    effects: 0,
    conversations: 0,
    midTurn: 0,
    midCall: 0,
  };
  const acknowledged = new Map();
  const payments = new Set();
  const page = new EventEmitter();
  let last = false;

  const model = await startModel();
  let payment = 0;
  model.script(function step({ messages }) {
    model.script(step);
    model.requests.length = 0;
    const done = messages.length - messages.findLastIndex(({ role }) => role === "user") - 1;
    const steps = [
      call("pay", { payment: ++payment }),
      call("run_js", { code: counting() }),
      call("run_js", { code: counting(++payment) }),
    ];
    return steps[done / 2] ?? { text: "All of it is paid." };
  });

  const answers = {
    model: () => model.options,
    async effect({ payment }) {
      if (payments.has(payment)) result.repeated.push(payment);
      payments.add(payment);
      page.emit("effect");
      await sleep(15);
    },
    saved({ id, event }) {
      acknowledged.set(`${id} ${event.seq}`, event);
      if (event.output?.includes("MISMATCH")) result.variablesLost.push(event.output);
      page.emit("saved");
    },
    outcome({ id, status, error }) {
      if (status !== "done") result.unusable.push(`${id}: ${error?.message}`);
    },
    found(logs) {
      for (const [key, event] of acknowledged) {
        if (!isDeepStrictEqual(logs[key.split(" ")[0]]?.[event.seq - 1], event))
          result.lost.push(key);
      }
      const newest = Object.values(logs)[0]?.at(-1);
      if (newest && !["turn_end", "forked"].includes(newest.type)) result.midTurn++;
      if (newest?.type === "tool_start" && newest.outside) result.midCall++;
      result.conversations = Object.keys(logs).length;
      return { last };
    },
    end({ error }) {
      if (error) result.unusable.push(error);
      page.emit("saved");
      page.emit("end");
    },
  };

  const files = sirv("dist", { dev: true });
  const site = await listen(async (request, response) => {
    if (request.url === "/") return response.setHeader("content-type", "text/html").end(PAGE);
    const answer = answers[request.url.replace("/tell/", "")];
    if (!answer) return files(request, response);
    const body = await json(request).catch(() => undefined);
    response.end(JSON.stringify((body && (await answer(body))) ?? "Done."));
  });

  const profile = mkdtempSync(join(folder, "killed-"));
  const next = (name) => once(page, name, { signal: AbortSignal.timeout(120_000) });
  async function live(until) {
    const browser = spawn(
      findChromium(),
      [...FLAGS, `--user-data-dir=${profile}`, "--remote-debugging-port=0", site.url],
      { detached: true, stdio: "ignore" },
    );
    const exited = once(browser, "exit");
    try {
      await until();
    } finally {
      // The whole group: the browser, its renderers and its storage service.
      process.kill(-browser.pid, "SIGKILL");
      await exited;
      site.server.closeAllConnections();
    }
  }

  try {
    const moments = fc.sample(fc.noBias(fc.nat(1200)), { seed, numRuns: kills });
    for (const [index, ms] of moments.entries()) {
      await live(async () => {
        await next("saved");
        await sleep(ms);
        // Chance alone seldom hits the worst moment: between an effect and its record.
        if (index % 3 === 0) await next("effect");
      });
    }
    last = true;
    await live(() => next("end"));
  } finally {
    site.close();
    model.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  return { ...result, events: acknowledged.size, effects: payments.size };
}

// What a fault trial breaks: a real server or three, a tab and a runner, each a process of its own.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import sirv from "sirv";
import { findChromium } from "../../scripts/chromium.js";
import { FLAGS } from "./kill-trial.js";
import { startCluster, startNats } from "./nats.js";
import { listen } from "./site.js";
import { startLine, startRunner } from "./team.js";

const TAB = "e2e/support/fault-tab.js";

const runnerOptions = (url) => `export default {
  permissions: { pay: "allow" },
  tools: [{
    name: "pay",
    description: "Pays.",
    parameters: { type: "object" },
    async run(input) {
      const body = JSON.stringify({ ...input, by: "runner" });
      return (await fetch("${url}/tell/effect", { method: "POST", body })).json();
    },
  }],
};`;

/** `answers` are for what the tab and the runner tell. Each of those two has its own `lines`. */
export async function startStage({ model, answers, inBrowser, isCluster, folder }) {
  const nodes = isCluster ? await startCluster() : [await startNats()];
  const own = resolve(mkdtempSync(join(folder, "faults-")));
  const linesToAll = () => Promise.all(nodes.map(({ port }) => startLine(port)));
  const loginBy = (lines) => ({ ...nodes[0].writer, servers: lines.map(({ servers }) => servers) });
  const told = new EventEmitter();
  const next = (name) => once(told, name, { signal: AbortSignal.timeout(90_000) });
  let ready;

  const all = {
    ...answers,
    hello: () => ({ model: model.options, login: loginBy(tab.lines) }),
    ready: () => new Promise((give) => told.emit("ready", give)),
    done: (answer) => void told.emit("done", answer),
  };
  const files = sirv("dist", { dev: true });
  const page = `<!doctype html><link rel="icon" href="data:,"><script type="module">${readFileSync(TAB)}</script>`;
  const site = await listen(async (request, response) => {
    if (request.url === "/") return response.setHeader("content-type", "text/html").end(page);
    const answer = all[request.url.replace("/tell/", "")];
    if (!answer) return files(request, response);
    const body = await json(request).catch(() => undefined);
    response.end(JSON.stringify((body && (await answer(body))) ?? {}));
  });
  // A process that thaws would find its idle connections closed.
  site.server.keepAliveTimeout = 0;
  writeFileSync(join(own, "options.mjs"), runnerOptions(site.url));

  const tab = {
    lines: await linesToAll(),
    async start() {
      ready = next("ready");
      const [program, ...args] = inBrowser
        ? [findChromium(), ...FLAGS, `--user-data-dir=${own}/profile`, "--remote-debugging-port=0"]
        : [process.execPath, TAB];
      tab.process = spawn(program, [...args, site.url], { detached: true, stdio: "ignore" });
      await ready;
    },
    // The whole group: the browser, its renderers and its storage service.
    signal: (name) => process.kill(-tab.process.pid, name),
    async order(type, more) {
      const [give] = await ready;
      ready = next("ready");
      ready.catch(() => {});
      const done = next("done");
      give({ type, ...more });
      const [{ value, error }] = await done;
      if (error) throw new Error(`The tab cannot ${type}: ${error}`);
      return value;
    },
  };
  const runner = {
    lines: await linesToAll(),
    async start() {
      const [first, ...others] = loginBy(runner.lines).servers;
      const flags = [
        ...others.flatMap((url) => ["--nats", url]),
        "--options",
        `${own}/options.mjs`,
      ];
      runner.process = await startRunner({ ...nodes[0].writer, servers: first }, model, flags);
    },
    signal: (name) => runner.process.kill(name),
  };
  async function kill(writer) {
    if (writer.process?.exitCode !== null || writer.process.signalCode) return;
    writer.signal("SIGKILL");
    await once(writer.process, "exit");
  }

  return {
    nodes,
    tab,
    runner,
    kill,
    login: { ...nodes[0].writer, servers: nodes.map(({ writer }) => writer.servers) },
    async close() {
      await Promise.all([kill(tab), kill(runner), ...nodes.map((node) => node.close())]);
      for (const each of [site, ...tab.lines, ...runner.lines]) each.close();
      rmSync(own, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

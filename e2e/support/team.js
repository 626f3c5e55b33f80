// People and runners on one real server, with the built package in this process and a scripted model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test as base, expect } from "@playwright/test";
import { startModel } from "./model-server.js";
import { natsFixture } from "./nats.js";

export { expect };

/**
 * A way to the server that can be cut, or can swallow what the server sends: all of it, or what
 * matches `drops`. The rest comes `delayMs` late.
 */
export async function startLine(port, delayMs = 0) {
  const sockets = new Set();
  const line = { isCut: false, isDeaf: false };
  const server = createServer((near) => {
    if (line.isCut) return near.destroy();
    const far = connect(port, "127.0.0.1");
    near.pipe(far);
    const pass = (bytes) => line.isDeaf || line.drops?.test(bytes) || near.write(bytes);
    far.on("data", (bytes) => (delayMs ? setTimeout(pass, delayMs, bytes) : pass(bytes)));
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {});
      socket.on("close", () => [near.destroy(), far.destroy()]);
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(line, {
    servers: `ws://127.0.0.1:${server.address().port}`,
    cut() {
      line.isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => Object.assign(line, { isCut: false, isDeaf: false }),
    close() {
      line.cut();
      server.close();
    },
  });
}

/** Resolves once it is ready. `log` has what it has said. */
export async function startRunner({ servers, user, password }, model, flags = []) {
  const { baseURL, name } = model.options;
  const args = ["runner", "--nats", servers, "--base-url", baseURL, "--model", name, ...flags];
  const env = {
    FUMEHOOD_NATS_USER: user,
    FUMEHOOD_NATS_PASSWORD: password,
    FUMEHOOD_API_KEY: "runner-key",
  };
  const child = spawn(process.execPath, ["dist/lib/assets/node-command.js", ...args], { env });
  const runner = Object.assign(child, { log: "" });
  await new Promise((ready, failed) => {
    child.once("exit", (code) => failed(new Error(`Exit ${code}: ${runner.log}`)));
    child.stderr.on("data", (text) => {
      runner.log += text;
      if (runner.log.includes("Ready")) ready();
    });
  });
  return runner;
}

export const typesOf = async (conversation, ...types) =>
  (await conversation.events()).filter(({ type }) => types.includes(type));

export const test = base.extend({
  ...natsFixture,
  team: async ({ nats }, use) => {
    const fumehood = await import("fumehood");
    const closing = [];
    const newModel = async () => {
      const model = await startModel();
      closing.push(() => model.close());
      return model;
    };
    await use({
      /** Gives a playground, with its own `model` and its `line` to the server. */
      async join(name, { login = nats.writer, ...options } = {}) {
        const [model, line] = [
          await newModel(),
          await startLine(Number(new URL(login.servers).port)),
        ];
        const playground = await fumehood.openPlayground({
          model: { ...model.options, apiKey: `${name}-key` },
          sync: fumehood.nats({ ...login, servers: line.servers, name }),
          ...options,
        });
        closing.push(() => playground.close().finally(line.close));
        return Object.assign(playground, { model, line });
      },
      async runner(flags) {
        const model = await newModel();
        const runner = await startRunner(nats.writer, model, flags);
        closing.push(() => runner.kill("SIGKILL"));
        return Object.assign(runner, { model });
      },
    });
    for (const close of closing.reverse()) await close();
  },
});

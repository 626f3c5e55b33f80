// The real nats-server on loopback, with the example's configuration.
// A test begins with `test.skip(...lacking("NATS"))`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { wsconnect } from "@nats-io/nats-core";
import Socket from "ws";
import { findNats } from "../../scripts/nats.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** `more` is added to the configuration. */
export async function startNats({ maxBytes = "2GB", more = "" } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fumehood-nats-"));
  const [config, port] = [join(folder, "nats.conf"), await freePort()];
  // Debian's version is older than that setting.
  const example = readFileSync("examples/sharing/nats.conf", "utf8").replace(
    "sync_interval: always",
    "",
  );
  writeFileSync(config, `${example}\n${more}`);
  const env = {
    ...{
      NATS_PORT: "-1",
      WEBSOCKET_PORT: port,
      STORE: JSON.stringify(folder),
      MAX_BYTES: maxBytes,
    },
    ...{ WRITER_PASSWORD: "write-secret", READER_PASSWORD: "read-secret" },
  };
  const servers = `ws://127.0.0.1:${port}`;
  const nats = {
    port,
    folder,
    /** Options for `nats()`. */
    writer: { servers, user: "writer", password: env.WRITER_PASSWORD },
    reader: { servers, user: "reader", password: env.READER_PASSWORD },
    /** Also after `kill`, with the same data and port. */
    async start() {
      nats.process = spawn(findNats(), ["-c", config], {
        env,
        stdio: ["ignore", "ignore", "pipe"],
      });
      let log = "";
      await new Promise((ready, failed) => {
        nats.process.once("exit", () => failed(new Error(`nats-server ended:\n${log}`)));
        nats.process.stderr.on("data", (text) => {
          log = (log + text).slice(-5000);
          if (log.includes("Server is ready")) ready();
        });
      });
    },
    async kill() {
      if (nats.process.kill("SIGKILL")) await once(nats.process, "exit");
    },
    async close() {
      await nats.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await nats.start();
  return nats;
}

/** Three nodes, each as `startNats` gives it. */
export async function startCluster() {
  const ports = [await freePort(), await freePort(), await freePort()];
  const routes = JSON.stringify(ports.map((port) => `nats://127.0.0.1:${port}`));
  const nodes = [];
  for (const [at, port] of ports.entries()) {
    const cluster = `cluster { name: three, listen: "127.0.0.1:${port}", routes: ${routes} }`;
    nodes.push(await startNats({ more: `server_name: node${at}\n${cluster}` }));
  }
  return nodes;
}

/** NATS's own client. */
export const connectTo = ({ servers, user, password }) =>
  wsconnect({
    ...{ servers, user, pass: password, reconnect: false, ignoreClusterUpdates: true },
    wsFactory: async (url) => ({ socket: new Socket(url), encrypted: false }),
  });

/** Which node of a cluster leads the logs' stream, if any. */
export async function leaderOf(login) {
  const connection = await connectTo(login);
  try {
    const { streams } = await jetstreamManager(connection);
    const { leader } = (await streams.info("FUMEHOOD_LOG")).cluster;
    return leader ? Number(leader.replace("node", "")) : undefined;
  } finally {
    await connection.close();
  }
}

/** For `test.extend`. */
export const natsFixture = {
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  nats: async ({}, use) => {
    const nats = await startNats();
    await use(nats);
    await nats.close();
  },
};

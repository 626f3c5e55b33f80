// A stand-in for StackBlitz's runtime, behind the real client. It runs real Node processes on a real
// terminal with the developer's rights, so it is for scripted code only, and it never ships.
// It shows that Fumehood copes with the client, and nothing about the real runtime.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { WebSocketServer } from "ws";
import { listen } from "../site.js";
import { EMBEDDABLE } from "./preview.js";
import { startRegistry } from "./registry.js";
import { Runtime } from "./runtime.js";

const SCRIPTS = {
  "/frame.js": new URL("frame.js", import.meta.url),
  "/comlink.js": createRequire(import.meta.url).resolve("comlink/dist/esm/comlink.mjs"),
};

export async function startStandIn() {
  const token = randomUUID();
  const registry = await startRegistry();
  const runtimes = new Set();
  const standIn = {
    /** "unreachable" never answers a boot, and "refused" fails it. */
    boot: "works",
    /** Every kill is accepted, and does nothing. */
    ignoresKill: false,
    /** The address and referrer of each boot. */
    boots: [],
    /** Each `readFile` and `writeFile` but for messages, as [name, path]. */
    crossed: [],
    registry: registry.url,
  };

  const site = await listen((request, response) => {
    const { pathname } = new URL(request.url, site.url);
    if (pathname in SCRIPTS)
      return response
        .writeHead(200, { "content-type": "text/javascript" })
        .end(readFileSync(SCRIPTS[pathname]));
    if (pathname !== "/headless") return response.writeHead(404).end();
    standIn.boots.push({ url: request.url, referrer: request.headers.referer });
    if (standIn.boot === "unreachable") return response.destroy();
    response.writeHead(200, { "content-type": "text/html", ...EMBEDDABLE });
    response.end(`<script type="module" src="/frame.js" data-token="${token}"></script>`);
  });

  const verifyClient = ({ origin, req }) => origin === site.url && req.url === `/${token}`;
  new WebSocketServer({ server: site.server, verifyClient }).on("connection", (socket) => {
    const runtime = new Runtime(standIn, (...event) => socket.send(JSON.stringify({ event })));
    runtimes.add(runtime);
    socket.on("close", () => runtime.destroy());
    socket.on("message", async (data) => {
      const { id, method, args } = JSON.parse(data);
      try {
        socket.send(JSON.stringify({ id, value: await runtime[method](...args) }));
      } catch (error) {
        socket.send(JSON.stringify({ id, error: error.message }));
      }
    });
  });

  return Object.assign(standIn, {
    url: site.url,
    /** Whether a file is in an instance's own folder, which lets code signal to a test. */
    has: (path) => [...runtimes].some((runtime) => runtime.has(path)),
    /** Sends the client's `error` event. */
    fail(message) {
      for (const runtime of runtimes) runtime.emit("error", { message });
    },
    close() {
      for (const runtime of runtimes) runtime.destroy();
      site.close();
      registry.close();
    },
  });
}

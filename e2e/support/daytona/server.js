// A stand-in for Daytona, written from its client's types and its last public source. It runs real
// processes with the developer's rights, so it is for scripted code only, and it never ships.
import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { listen } from "../site.js";
import { startPreview } from "../stand-in/preview.js";
import { startRegistry } from "../stand-in/registry.js";
import { Machine } from "./machine.js";
import { toolboxRoutes } from "./toolbox.js";

const refusal = (status, message) => Object.assign(new Error(message), { status });

export async function startDaytona() {
  const registry = await startRegistry();
  const previews = [];
  const daytona = {
    apiKey: `dtn_${randomUUID()}`,
    /** Deleted ones too. */
    machines: [],
    /** Each file of a workspace that crossed, as ["in" or "out", path]. */
    crossed: [],
    /** Each request to either server, as { server, line, headers, body }. */
    requests: [],
    /** May answer in a server's place: it is given a request, and returns a reply or throws. */
    intercept: () => undefined,
  };

  function machineOf(id) {
    const machine = daytona.machines.find((each) => each.id === id && each.state !== "destroyed");
    if (!machine) throw refusal(404, `Sandbox with ID or name ${id} not found`);
    return machine;
  }

  /** A machine is still on its way the first time that it is asked for. */
  function describe(machine) {
    const { id, state, settings } = machine;
    if (state === "creating" || state === "starting") machine.state = "started";
    return { id, state, labels: settings.labels, toolboxProxyUrl: `${proxy.url}/toolbox` };
  }

  function running(id, token) {
    const machine = machineOf(id);
    if (token !== machine.token) throw refusal(401, `Invalid token ${token}`);
    if (machine.state !== "started") throw refusal(400, "Is the Sandbox started?");
    return machine;
  }

  const apiRoutes = ({ query, body }) => ({
    "GET /api/sandbox"() {
      const labels = Object.entries(JSON.parse(query.get("labels")));
      const has = ({ settings }) =>
        labels.every(([name, value]) => settings.labels[name] === value);
      return { items: daytona.machines.filter(has).map(describe), nextCursor: null };
    },
    "POST /api/sandbox"() {
      daytona.machines.push(new Machine(JSON.parse(body), registry.url));
      return describe(daytona.machines.at(-1));
    },
    "GET /api/sandbox/([\\w-]+)": (id) => describe(machineOf(id)),
    "DELETE /api/sandbox/([\\w-]+)": (id) => machineOf(id).destroy(),
    "POST /api/sandbox/([\\w-]+)/start"(id) {
      if (machineOf(id).state !== "stopped") throw refusal(409, "Sandbox is not in valid state");
      machineOf(id).state = "starting";
    },
    "GET /api/sandbox/([\\w-]+)/ports/\\d+/preview-url": (id) => ({ token: machineOf(id).token }),
    async "GET /api/sandbox/([\\w-]+)/ports/(\\d+)/signed-preview-url"(id, port) {
      // Only a port that one of its own processes opened.
      if (!machineOf(id).ports.slice(2).includes(Number(port))) throw refusal(400, "Not open");
      previews.push(await startPreview(Number(port)));
      return { url: previews.at(-1).url };
    },
  });

  const serve = (server, answer) =>
    listen(async (request, response) => {
      const { method, headers } = request;
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-methods", "GET, POST, DELETE");
      response.setHeader(
        "access-control-allow-headers",
        headers["access-control-request-headers"] ?? "",
      );
      if (method === "OPTIONS") return response.writeHead(204).end();
      try {
        const { pathname, searchParams: query } = new URL(request.url, "http://127.0.0.1");
        const body = await buffer(request);
        const seen = { server, line: `${method} ${request.url}`, headers, body: `${body}` };
        daytona.requests.push(seen);
        const call = { method, pathname, query, body, headers, type: headers["content-type"] };
        const reply = daytona.intercept(seen) ?? (await answer(call));
        response.end(Buffer.isBuffer(reply) ? reply : JSON.stringify(reply));
      } catch ({ status, code, message }) {
        response
          .writeHead(status ?? (code === "ENOENT" ? 404 : 400))
          .end(JSON.stringify({ message }));
      }
    });

  const api = await serve("api", (call) => {
    const { authorization } = call.headers;
    // It quotes the key, as a careless server might.
    if (authorization !== `Bearer ${daytona.apiKey}`)
      throw refusal(401, `Invalid credentials: ${authorization}`);
    return route(apiRoutes(call), `${call.method} ${call.pathname}`);
  });
  const proxy = await serve("toolbox", (call) => {
    const [, id, path] = /^\/toolbox\/([\w-]+)(.*)/.exec(call.pathname);
    const machine = running(id, call.headers["x-daytona-preview-token"]);
    return route(toolboxRoutes(machine, call, daytona.crossed), `${call.method} ${path}`);
  });

  new WebSocketServer({ server: proxy.server, maxPayload: 64 * 1024 }).on(
    "connection",
    (socket, { url, headers }) => {
      daytona.requests.push({ server: "toolbox", line: `GET ${url}`, headers, body: "" });
      const [, id, terminal, token] =
        /^\/toolbox\/(.+)\/process\/pty\/(.+)\/connect\?DAYTONA_SANDBOX_AUTH_KEY=(.+)/.exec(url) ??
        [];
      try {
        running(id, token).connect(terminal, socket);
      } catch {
        socket.terminate();
      }
    },
  );

  return Object.assign(daytona, {
    baseURL: `${api.url}/api`,
    close() {
      for (const machine of daytona.machines) machine.destroy();
      for (const server of [api, proxy, registry, ...previews]) server.close();
    },
  });
}

function route(routes, line) {
  for (const [pattern, answer] of Object.entries(routes)) {
    const match = new RegExp(`^${pattern}$`).exec(line);
    if (match) return answer(...match.slice(1));
  }
  throw refusal(501, `The stand-in has no ${line}`);
}

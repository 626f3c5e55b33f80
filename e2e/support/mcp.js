import { fork } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { listen } from "./site.js";

/** The real reference server. One of its tools prints the environment, so it has none. */
export async function startEverything() {
  const child = fork(
    "node_modules/@modelcontextprotocol/server-everything/dist/index.js",
    ["streamableHttp"],
    { env: {}, execArgv: ["--import", "./e2e/support/on-loopback.js"], stdio: "ignore" },
  );
  const [{ address, port }] = await once(child, "message");
  return { url: `http://${address}:${port}/mcp`, close: () => child.kill() };
}

export const challengeOf = (verifier) => createHash("sha256").update(verifier).digest("base64url");
export const tool = (name, description = "Does it.") => ({
  name,
  description,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: true },
});
export const says = (text) => ({ content: [{ type: "text", text }] });

/**
 * A stand-in MCP server and its OAuth service. Tests change its fields. `intercept` sees each MCP
 * message first, and takes it over by returning something, or delays it by a promise of nothing.
 */
export async function startMcp() {
  const mcp = {
    tools: [tool("act")],
    answer: () => ({ result: says("done") }),
    intercept() {},
    cors: true,
    /** If set, the only token that is accepted. */
    token: undefined,
    refreshToken: undefined,
    /** Changes what the sign-in page sends back. */
    tamper() {},
    metadata: {},
    sessions: new Set(),
    calls: [],
    grants: [],
    /** The client id of each visit to the sign-in page, and of each request for a token. */
    clients: [],
  };
  let challenge;

  const server = await listen(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, server.url);
    const json = (value, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (mcp.cors) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-methods", "*");
      response.setHeader("access-control-allow-headers", "authorization, *");
      response.setHeader("access-control-expose-headers", "mcp-session-id, www-authenticate");
    }
    if (request.method === "OPTIONS") return response.end();
    const body = await text(request);

    if (pathname === "/about")
      return json({ resource: mcp.url, authorization_servers: [server.url] });
    if (pathname === "/.well-known/oauth-authorization-server")
      return json({
        issuer: server.url,
        authorization_endpoint: `${server.url}/authorize`,
        token_endpoint: `${server.url}/token`,
        registration_endpoint: `${server.url}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        ...mcp.metadata,
      });
    if (pathname === "/register") return json({ ...JSON.parse(body), client_id: "client" }, 201);
    if (pathname === "/authorize") {
      mcp.clients.push(query.get("client_id"));
      challenge = query.get("code_challenge");
      const back = new URLSearchParams({ code: "good", state: query.get("state") });
      mcp.tamper(back);
      return response.writeHead(302, { location: `${query.get("redirect_uri")}?${back}` }).end();
    }
    if (pathname === "/token") {
      const form = Object.fromEntries(new URLSearchParams(body));
      mcp.grants.push(form.grant_type);
      mcp.clients.push(form.client_id);
      const isGood = form.code
        ? form.code === "good" && challengeOf(form.code_verifier) === challenge
        : form.refresh_token === mcp.refreshToken;
      if (!isGood) return json({ error: "invalid_grant", error_description: "Bad code." }, 400);
      [mcp.token, mcp.refreshToken] = [`secret-${randomUUID()}`, `secret-${randomUUID()}`];
      return json({
        token_type: "Bearer",
        access_token: mcp.token,
        refresh_token: mcp.refreshToken,
      });
    }
    if (pathname !== "/mcp") return json({}, 404);

    if (mcp.token && request.headers.authorization !== `Bearer ${mcp.token}`) {
      response.setHeader("www-authenticate", `Bearer resource_metadata="${server.url}/about"`);
      return json({}, 401);
    }
    const session = request.headers["mcp-session-id"];
    if (request.method === "DELETE") return json(mcp.sessions.delete(session));
    if (request.method !== "POST") return json({}, 405);
    const { id, method, params } = JSON.parse(body);
    if (await mcp.intercept(method, response)) return;
    const reply = (answer) => json({ jsonrpc: "2.0", id, ...answer });
    if (method === "initialize") {
      const created = randomUUID();
      mcp.sessions.add(created);
      response.setHeader("mcp-session-id", created);
      const { protocolVersion } = params;
      const serverInfo = { name: "stand-in", version: "1" };
      return reply({ result: { protocolVersion, capabilities: { tools: {} }, serverInfo } });
    }
    if (!mcp.sessions.has(session)) return json({}, 404);
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/list") {
      const at = Number(params?.cursor ?? 0);
      const nextCursor = at + 2 < mcp.tools.length ? String(at + 2) : undefined;
      return reply({ result: { tools: mcp.tools.slice(at, at + 2), nextCursor } });
    }
    mcp.calls.push(params.name);
    const answer = mcp.answer(response, request);
    if (answer) reply(answer);
  });
  return Object.assign(mcp, { url: `${server.url}/mcp`, close: server.close });
}

export const mcpFixture = {
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  mcp: async ({}, use) => {
    const mcp = await startMcp();
    await use(mcp);
    mcp.close();
  },
};

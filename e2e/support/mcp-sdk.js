// Real servers, made with the official SDKs. Only their CORS and their tools are written here.
import { buffer } from "node:stream/consumers";
import { DemoInMemoryAuthProvider } from "@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer as OldServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { says } from "./mcp.js";
import { listen } from "./site.js";

export const EARLIER_HEADERS = "content-type, mcp-protocol-version, mcp-session-id";
export const HEADERS = `${EARLIER_HEADERS}, mcp-method, mcp-name`;

const asHeader = (type, name) => type.meta({ "x-mcp-header": name }).optional();
const inputSchema = z.object({
  region: asHeader(z.string(), "Region"),
  count: asHeader(z.int(), "Count"),
  options: z.object({ rush: asHeader(z.boolean(), "Rush") }).optional(),
  note: z.string().optional(),
});

function withTools(Server) {
  const server = new Server({ name: "shop", version: "1" });
  server.registerTool("order", { inputSchema }, (input) =>
    says(`Ordered ${JSON.stringify(input)}`),
  );
  server.registerTool("drop", {}, () => says("This answer is lost on the way."));
  server.registerTool("ask_again", {}, () => inputRequired({ requestState: "half done" }));
  return server;
}

/** By the revisions that they speak. The old one is version 1 of the SDK. */
const HANDLERS = {
  new: createMcpHandler(() => withTools(McpServer), { legacy: "reject" }).fetch,
  both: createMcpHandler(() => withTools(McpServer)).fetch,
  async old(request) {
    const transport = new WebStandardStreamableHTTPServerTransport();
    await withTools(OldServer).connect(transport);
    return transport.handleRequest(request);
  },
};

const paramsIn = (headers) =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      name.startsWith("mcp-param-") ? [[name.replace("mcp-param-", ""), value]] : [],
    ),
  );

/** The SDK's OAuth service, without registration: it knows only `clients`. */
function signInService(url, clients) {
  const provider = new DemoInMemoryAuthProvider();
  provider.clientsStore = { getClient: (id) => clients.find(({ client_id }) => client_id === id) };
  const router = mcpAuthRouter({
    provider,
    issuerUrl: new URL("/", url),
    resourceServerUrl: new URL(url),
  });
  return {
    handle: createMcpExpressApp().use(router),
    accepts: ({ authorization = "" }) => provider.tokens.has(authorization.replace("Bearer ", "")),
  };
}

/**
 * Tests set what it `speaks` and the headers that are `allowed`. With any `clients`, it needs a
 * sign-in. `calls` has each call that arrived.
 */
async function startSdk() {
  const sdk = { speaks: "new", allowed: "*", clients: [], calls: [] };
  const server = await listen(async (request, response) => {
    const { method, headers } = request;
    if (!request.url.startsWith("/mcp")) return service.handle(request, response);
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", `authorization, ${sdk.allowed}`);
    if (method === "OPTIONS") return response.end();
    if (sdk.clients.length > 0 && !service.accepts(headers)) return response.writeHead(401).end();
    if (method !== "POST") return response.writeHead(405).end();

    const body = await buffer(request);
    const message = JSON.parse(body);
    const name = message.method === "tools/call" && message.params.name;
    if (name)
      sdk.calls.push({
        name,
        revision: headers["mcp-protocol-version"],
        params: paramsIn(headers),
      });
    const answer = await HANDLERS[sdk.speaks](new Request(sdk.url, { method, headers, body }));
    const text = await answer.text();
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    if (name === "drop") response.write(text.slice(0, 10), () => response.destroy());
    else response.end(text);
  });
  const url = `${server.url}/mcp`;
  const service = signInService(url, sdk.clients);
  return Object.assign(sdk, { url, close: server.close });
}

export const sdkFixture = {
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  sdk: async ({}, use) => {
    const sdk = await startSdk();
    await use(sdk);
    sdk.close();
  },
};

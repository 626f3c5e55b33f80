// MODEL_URL=https://api.openai.com/v1 MODEL_KEY=... MODEL_NAME=... node examples/proxy/server.js
import { createServer } from "node:http";
import { servePage } from "./pages.js";
import { createProxy, refuse } from "./proxy.js";
import { createQuota } from "./quota.js";
import { createTokens } from "./tokens.js";

const { MODEL_URL, MODEL_KEY, MODEL_NAME } = process.env;
const { HOST = "127.0.0.1", PORT = 8787, TOKEN_SECONDS = 300 } = process.env;
const { REQUESTS_PER_HOUR = 200, MB_PER_HOUR = 20 } = process.env;

const problems = [
  !URL.canParse(MODEL_URL) && "Set MODEL_URL to the provider's base URL, which often ends in /v1.",
  !MODEL_KEY && "Set MODEL_KEY to your key.",
  !MODEL_NAME && "Set MODEL_NAME to the model that every request gets.",
  ...Object.entries({ TOKEN_SECONDS, REQUESTS_PER_HOUR, MB_PER_HOUR }).map(
    ([name, value]) => !(value > 0) && `Set ${name} to a number above 0.`,
  ),
].filter(Boolean);
if (problems.length > 0) {
  console.error(problems.join("\n"));
  process.exit(1);
}

/** Replace this with your own session check. Until then, only this machine is signed in. */
function signedInUser({ socket, headers }) {
  const isFromHere = /^(::1|(::ffff:)?127\.0\.0\.1)$/.test(socket.remoteAddress);
  // Another site can point a name of its own at this machine.
  const isForHere = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(headers.host);
  return isFromHere && isForHere ? "demo" : undefined;
}

const tokens = createTokens({ seconds: Number(TOKEN_SECONDS) });

/** A page of this site needs no token. No other site can make a browser send that header. */
function userOf(request) {
  const { authorization, "sec-fetch-site": site } = request.headers;
  if (authorization) return tokens.verify(authorization.replace("Bearer ", ""));
  return site === "same-origin" ? signedInUser(request) : undefined;
}

const proxy = createProxy({
  baseURL: MODEL_URL,
  apiKey: MODEL_KEY,
  model: MODEL_NAME,
  userOf,
  quota: createQuota({ requests: Number(REQUESTS_PER_HOUR), bytes: MB_PER_HOUR * 1e6 }),
});

async function route(request, response) {
  if (request.url.startsWith("/v1/")) return proxy(request, response);
  if (request.url !== "/token" || request.method !== "POST") return servePage(request, response);

  const user = signedInUser(request);
  if (!user) return refuse(response, 401, "Sign in first.");
  response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify({ token: tokens.issue(user) }));
}

const server = createServer((request, response) => {
  // If either side hangs up, the other must see a cut, and not a reply that looks whole.
  route(request, response).catch(() => response.destroy());
});
server.listen(Number(PORT), HOST, () => {
  const url = `http://${HOST}:${server.address().port}`;
  console.log(`Open ${url}/plain-html/ or ${url}/openai-loop/`);
});

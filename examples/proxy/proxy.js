// Forwards a page's model requests, and adds the key that the page must never hold.
import { pipeline } from "node:stream/promises";

const ENDPOINTS = ["/v1/chat/completions", "/v1/responses", "/v1/messages"];
const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** Answers as a provider does, so that clients show the message. */
export function refuse(response, status, message) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ error: { message } }));
}

/** Gives a request handler. `userOf` gives a request's user, if it has one. */
export function createProxy({ baseURL, apiKey, model, userOf, quota }) {
  return async (request, response) => {
    if (request.method !== "POST" || !ENDPOINTS.includes(request.url))
      return refuse(response, 404, `The proxy takes only POST ${ENDPOINTS.join(", ")}.`);

    const user = userOf(request);
    if (!user) return refuse(response, 401, "The token is missing or has expired.");

    // The provider bills for as long as it writes, so stop it when the page leaves.
    const left = new AbortController();
    response.on("close", () => left.abort());

    const bytes = await readUpTo(MAX_BODY_BYTES, request);
    if (!bytes) return refuse(response, 413, `The request is over ${MAX_BODY_BYTES} bytes.`);
    const body = parseObject(bytes);
    if (!body) return refuse(response, 400, "The request is not a JSON object.");
    const wait = quota(user, bytes.length);
    if (wait) {
      response.setHeader("retry-after", wait);
      return refuse(response, 429, "You have used this hour's allowance.");
    }

    const upstream = await fetch(baseURL.replace(/\/$/, "") + request.url.replace("/v1", ""), {
      method: "POST",
      headers: {
        authorization: `Bearer ${apiKey}`,
        "content-type": "application/json",
        ...(request.url === "/v1/messages" && {
          "x-api-key": apiKey,
          "anthropic-version": "2023-06-01",
        }),
      },
      // Some routers take `models` as a list of fallbacks.
      body: JSON.stringify({ ...body, model, models: undefined }),
      redirect: "error",
      signal: left.signal,
    }).catch(() => undefined);
    if (!upstream) return refuse(response, 502, "The proxy could not reach MODEL_URL.");
    // These often quote a part of the key. And to the page, 401 means "get a new token".
    if (upstream.status === 401 || upstream.status === 403)
      return refuse(response, 403, "The provider refused the proxy's MODEL_KEY.");

    for (const name of ["content-type", "retry-after"])
      if (upstream.headers.has(name)) response.setHeader(name, upstream.headers.get(name));
    response.writeHead(upstream.status, { "cache-control": "no-store" });
    await pipeline(upstream.body ?? [], (chunks) => redact(apiKey, chunks), response);
  };
}

/** Undefined if there is more. The rest is read and dropped, so that the client hears why. */
async function readUpTo(limit, request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
  }
  return size <= limit ? Buffer.concat(chunks) : undefined;
}

function parseObject(bytes) {
  try {
    const value = JSON.parse(bytes);
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Any error may quote the key, also inside a stream. Whole lines go out, as a chunk can split it. */
async function* redact(key, chunks) {
  const decoder = new TextDecoder();
  let held = "";
  for await (const chunk of chunks) {
    held += decoder.decode(chunk, { stream: true });
    const end = held.lastIndexOf("\n") + 1;
    yield held.slice(0, end).replaceAll(key, "[key]");
    held = held.slice(end);
  }
  yield held.replaceAll(key, "[key]");
}

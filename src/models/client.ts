import { apiOf, serverUrl } from "./endpoint";
import { connectionFailure, customFetchFailure, responseFailure } from "./failures";
import { ModelFailure, type ModelOptions } from "./model";
import { profileFor } from "./profiles";
import { PROTOCOLS } from "./protocols";
import { overSocket } from "./socket";

export type Server = Pick<ModelOptions, "baseURL" | "apiKey" | "api" | "fetch" | "webSocket">;

const subprotocolsOf = ({ webSocket }: Server): string[] =>
  typeof webSocket === "object" ? webSocket.protocols : [];

/** Origins whose CORS rules refuse a protocol's own headers, as Ollama's do. */
const takesPlainHeaders = new Set<string>();

/**
 * Posts `body`, or gets `path` if there is none. `path` is below the base URL.
 * Rejects with a `ModelFailure` unless the status is 2xx.
 */
export async function request(
  server: Server,
  path: string,
  signal: AbortSignal,
  body?: string,
): Promise<Response> {
  const base = serverUrl(server.baseURL);
  const response = await send(server, path, signal, body).catch(async (error: unknown) => {
    if (signal.aborted) throw error;
    throw server.fetch ? customFetchFailure(error) : await connectionFailure(base);
  });
  if (!response.ok) throw await responseFailure(response);
  return response;
}

/** As `request`, but it gives any response, and rejects with whatever `fetch` does. */
export async function send(
  server: Server,
  path: string,
  signal: AbortSignal,
  body?: string,
): Promise<Response> {
  const { apiKey, webSocket } = server;
  const url = serverUrl(server.baseURL);
  const profile = profileFor(url);
  url.pathname = url.pathname.replace(/\/$/, "") + path;
  const http = server.fetch ?? fetch;
  const isSocket = webSocket && path === PROTOCOLS.responses.path;
  const sendWith = async (own?: Record<string, string>): Promise<Response> =>
    (isSocket ? overSocket(subprotocolsOf(server), http) : http)(url.href, {
      method: body === undefined ? "GET" : "POST",
      headers: {
        ...(body !== undefined && { "content-type": "application/json" }),
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
        ...own,
      },
      body,
      signal,
    });

  if (profile.headers) return sendWith(profile.headers(apiKey ?? ""));
  const own = takesPlainHeaders.has(url.origin)
    ? undefined
    : PROTOCOLS[apiOf(server)].headers?.(apiKey);
  return sendWith(own).catch(async (error: unknown) => {
    if (!own || signal.aborted) throw error;
    const response = await sendWith();
    if (response.ok) takesPlainHeaders.add(url.origin);
    return response;
  });
}

/** Servers quote a key that they refuse, and their words end up in the log. */
export function withoutKey(error: unknown, server: Server): unknown {
  const { apiKey = "", baseURL } = server;
  if (!(error instanceof ModelFailure)) return error;
  const inAddress = [...serverUrl(baseURL).searchParams].filter(([name]) =>
    /key|token|secret|code|sig/i.test(name),
  );
  // A subprotocol often has the form NAME.KEY.
  const inProtocols = subprotocolsOf(server).flatMap((each) => [
    each,
    each.slice(each.indexOf(".") + 1),
  ]);
  // A key of a letter or two is a placeholder, and removing it would garble the message.
  for (const key of [apiKey, ...inProtocols, ...inAddress.map(([, value]) => value)].filter(
    ({ length }) => length > 3,
  )) {
    error.message = error.message
      .replaceAll(key, "[key]")
      .replaceAll(encodeURIComponent(key), "[key]");
  }
  return error;
}

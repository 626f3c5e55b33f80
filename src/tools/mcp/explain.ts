import {
  InsufficientScopeError,
  OAuthError,
  OAuthErrorCode,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { Failure, messageOf, withoutWebPage } from "../../base/failure";
import { safariRemedy } from "../../base/loopback";
import { IN_PAGE } from "../../base/platform";
import { asObject, type Fields, parseJson } from "../../models/loose-json";
import { ANSWER_MS, CUT } from "./session";

const PROBE_MS = 1500;
const REVISION = "2026-07-28";
const UNSUPPORTED_REVISION = -32022;

export const signInNeeded = (): Failure =>
  new Failure("sign_in_needed", "needs a sign-in or a valid token. Sign in, or enter a token.");

export class HeadersRefused extends Failure {
  constructor(names: string[]) {
    super(
      "server_cors",
      `needs headers that its CORS does not allow. It must allow ${names.join(", ")}.`,
    );
  }
}

/** For a call that was sent, and gave neither a result nor an error. */
export const whyUnanswered = (error: unknown): string =>
  error instanceof SdkError && asObject(error.data).resultType === "input_required"
    ? "asked for more input or another round, which Fumehood does not give."
    : "gave no usable answer.";

export const isRefusal = (error: unknown): boolean =>
  error instanceof InsufficientScopeError ||
  (error instanceof SdkHttpError && [401, 403].includes(error.status)) ||
  (error instanceof Failure && error.code === "sign_in_needed");

/** The message continues a sentence that starts with the server's name. It may hold a secret. */
export async function explain(error: unknown, url: URL): Promise<Failure> {
  if (isRefusal(error)) return signInNeeded();
  if (error instanceof Failure) return error;
  if (isTimeout(error))
    return new Failure(
      "server_slow",
      `did not answer in ${ANSWER_MS / 1000} s. It may be starting up, so try again in a moment.`,
    );
  if (error instanceof TypeError) {
    if (!IN_PAGE)
      return new Failure(
        "server_down",
        "cannot be reached. Check the address, and that it is running.",
      );
    return (await answers(url))
      ? new Failure(
          "server_cors",
          `is up, but the browser may not read its answers (CORS). It must allow the origin ${location.origin} and the headers Authorization, Content-Type, Mcp-Protocol-Version, Mcp-Session-Id, Mcp-Method and Mcp-Name.`,
        )
      : new Failure(
          "server_down",
          `cannot be reached. ${safariRemedy(url) ?? "Check the address, that it is running, and that the browser lets this page reach it."}`,
        );
  }
  const { code, data } = rpcErrorIn(error);
  // The revision is fine, so it was CORS that made the client fall back to an earlier one.
  if (code === UNSUPPORTED_REVISION && [asObject(data).supported].flat().includes(REVISION))
    return new HeadersRefused(["Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name"]);
  if (code === UNSUPPORTED_REVISION)
    return new Failure(
      "not_mcp",
      `takes only a newer revision of MCP than ${REVISION}. Set it to accept older clients.`,
    );
  if (error instanceof ProtocolError) {
    const what = error.message.includes(CUT) ? "cut the connection." : `said: ${error.message}`;
    return new Failure("server_error", withoutWebPage(what));
  }
  const status = error instanceof SdkHttpError ? error.status : undefined;
  if (status !== undefined && (status === 429 || status >= 500))
    return new Failure("server_error", `answered with HTTP ${status}. Try again later.`);
  if (status !== undefined && status < 400)
    return new Failure(
      "not_mcp",
      "redirects, and redirects are not followed. Use the final address.",
    );
  if (status === 400 && /session/i.test(messageOf(error)))
    return new Failure("server_cors", "keeps no session. Its CORS must expose Mcp-Session-Id.");
  return new Failure(
    "not_mcp",
    `does not answer as an MCP server over Streamable HTTP${status ? ` (HTTP ${status})` : ""}. Check the address, which often ends in /mcp.`,
  );
}

/** Its message also continues a sentence, and may hold a secret. */
export function explainSignIn(error: unknown): Failure {
  const failure = (why: string, code = "sign_in_failed"): Failure =>
    new Failure(code, `did not sign you in. ${withoutWebPage(why)}`);
  if (error instanceof Failure) return failure(error.message, error.code);
  if (error instanceof TypeError)
    return failure(
      "It or its sign-in service cannot be reached, or does not allow this page (CORS).",
    );
  if (error instanceof OAuthError && error.code === OAuthErrorCode.InvalidClient)
    return failure(
      `Check the client ID. It must be that of a public client, which has no secret. The service said: ${error.message}`,
      "client_id_needed",
    );
  return failure(messageOf(error));
}

/** A refusal with an HTTP status has its JSON-RPC error in the body. */
const rpcErrorIn = (error: unknown): Fields =>
  asObject(
    error instanceof SdkHttpError ? asObject(parseJson(String(error.data?.text))).error : error,
  );

const isTimeout = (error: unknown): boolean =>
  (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) ||
  (error instanceof DOMException && error.name === "TimeoutError");

/** A browser reports a CORS refusal as it does a dead server. An opaque request tells them apart. */
function answers({ origin }: URL): Promise<boolean> {
  const signal = AbortSignal.timeout(PROBE_MS);
  return fetch(origin, { method: "HEAD", mode: "no-cors", credentials: "omit", signal }).then(
    () => true,
    () => false,
  );
}

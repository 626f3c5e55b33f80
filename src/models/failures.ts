// Turns what went wrong into a message that says where to look.

import { messageOf, withoutWebPage } from "../base/failure";
import { isLoopback, safariRemedy } from "../base/loopback";
import { IN_PAGE } from "../base/platform";
import { asCount, asObject, asObjects, asText, parseJson } from "./loose-json";
import { ModelFailure } from "./model";
import { profileFor } from "./profiles";

const OVERFLOW =
  /context[_ ](length|window|size|limit)|(prompt|input) (is )?too long|input token count|reduce the length|too large for model|maximum (allowed )?(prompt|input) length|exceeds max length|model token limit|range of input length/i;
/** No wait helps a request that is larger than the whole minute's allowance. */
const OVER_ALLOWANCE =
  /request too large .*tokens per min|tokens per min.*Limit \d+, Requested \d+.*reduce/is;
/** The server checks calls itself, and the model wrote one that it could not take. */
const BAD_CALL = /tool_use_failed|error parsing tool call|failed to parse tool call/i;
const STALE_THINKING =
  /invalid.{0,3}signature.{0,20}thinking|thinking.{0,60}(cannot be modified|different conversation)/is;
/** As in Gemini's "retryDelay":"37s" and Groq's "try again in 1m2.5s". */
const WAIT =
  /(?:retry_?delay\W+|(?:retry|try again) (?:in|after) )(?:(\d+)h)?(?:(\d+)m(?!s))?(?:([\d.]+) ?(ms|s))?/i;
const BAD_KEY = /(invalid|incorrect|valid) api.?key|api.?key (is )?(not valid|invalid)/i;
const NO_CREDIT = /insufficient_quota|insufficient (balance|credit)|credit balance/i;
const MAX_DETAIL_LENGTH = 600;

export async function responseFailure(response: Response): Promise<ModelFailure> {
  const body = await response.text().catch(() => "");
  const retryAfter = response.headers.get("retry-after") ?? "";
  const seconds = asCount(retryAfter) ?? (Date.parse(retryAfter) - Date.now()) / 1000;
  return serverFailure(
    response.status,
    parseJson(body) ?? body,
    seconds > 0 ? seconds * 1000 : undefined,
  );
}

/** An error that arrives inside a stream, after HTTP 200. */
export function streamFailure(error: unknown): ModelFailure {
  const { code, status } = asObject(error);
  return serverFailure(asCount(code) ?? asCount(status), error);
}

function serverFailure(status: number | undefined, body: unknown, inHeader?: number): ModelFailure {
  const everything = JSON.stringify(body) ?? "";
  const afterMs = inHeader ?? waitIn(everything);
  const whole = withoutWebPage(detailIn(body));
  // Cut between words, since half of a quoted key would not be recognised and removed.
  const detail =
    whole.length > MAX_DETAIL_LENGTH
      ? whole.slice(0, MAX_DETAIL_LENGTH).replace(/[\w-]*$/, "…")
      : whole;
  const fail = (
    code: string,
    what: string,
    remedy: string,
    retry?: ModelFailure["retry"],
  ): ModelFailure => {
    const parts = [
      `${what}${status ? ` (${status})` : ""}.`,
      remedy,
      detail && `It said: ${detail}`,
    ];
    return new ModelFailure(code, parts.filter(Boolean).join(" "), retry);
  };
  const wait = afterMs ? `It asks for a wait of ${Math.ceil(afterMs / 1000)} s.` : "";

  if (BAD_CALL.test(everything))
    return fail("bad_call", "The server could not take the model's call", "");
  if (STALE_THINKING.test(whole))
    return fail("stale_thinking", "The server refused the model's earlier thinking", "");
  if (status === 401 || BAD_KEY.test(detail)) {
    return fail(
      "auth",
      "The API key is missing or wrong",
      "Check the key that is sent to this server.",
    );
  }
  if (status === 403) {
    return fail(
      "auth",
      "The server denied access",
      "Check the key, and that it may use this model.",
    );
  }
  if (status === 402 || NO_CREDIT.test(everything)) {
    return fail(
      "no_credit",
      "The account is out of credit",
      "Add credit, or choose another model.",
    );
  }
  if (OVER_ALLOWANCE.test(whole)) {
    const remedy = "Raise the account's limit, or lower the model's output limit.";
    return fail("context_overflow", "The request is over a whole minute's allowance", remedy);
  }
  if (status === 429 || /rate.limit/i.test(everything)) {
    return fail("rate_limit", "The server's rate limit was reached", wait, { afterMs });
  }
  if (status === 413 || OVERFLOW.test(everything)) {
    const remedy = "Choose a model with a larger context window, or offer it fewer tools.";
    return fail("context_overflow", "The conversation is too long for this model", remedy);
  }
  if (status === 404 || status === 405) {
    const remedy = "Check the model's name, and the base URL, which usually ends in /v1.";
    return fail("not_found", "The server has no such model or address", remedy);
  }
  if (status === undefined || status === 408 || status < 400 || status >= 500) {
    return fail("server", "The model's server failed", wait, { afterMs });
  }
  return fail("bad_request", "The server refused the request", "");
}

function waitIn(text: string): number | undefined {
  const [, hours = 0, minutes = 0, amount = 0, unit] = WAIT.exec(text) ?? [];
  const rest = Number(amount) * (unit === "ms" ? 1 : 1000);
  return Math.ceil((Number(hours) * 60 + Number(minutes)) * 60_000 + rest) || undefined;
}

/** Servers put their message under many names, and some answer with a whole web page. */
function detailIn(body: unknown): string {
  if (typeof body === "string") return body.trimStart().startsWith("<") ? "" : body.trim();
  const [fields] = asObjects(body);
  if (!fields || Object.keys(fields).length === 0) return "";
  const nested = fields.error ?? fields.message ?? fields.detail;
  const message = asText(fields.message) || detailIn(nested) || JSON.stringify(fields);
  const more = asText(asObject(fields.metadata).raw) || asText(fields.failed_generation);
  return [message, more].filter(Boolean).join(": ");
}

/** A page is not told why a request failed, but one that ignores CORS shows if anyone is there. */
export async function connectionFailure(url: URL): Promise<ModelFailure> {
  if (!IN_PAGE) {
    const remedy = "Check the base URL, and that the server is running.";
    return new ModelFailure("network", `Could not reach ${url.host}. ${remedy}`, {});
  }
  const reachable = await fetch(`${url.origin}${url.pathname.replace(/\/$/, "")}/models`, {
    mode: "no-cors",
    credentials: "omit",
    signal: AbortSignal.timeout(3000),
  }).then(
    () => true,
    () => false,
  );
  if (!reachable) {
    const barred = safariRemedy(url);
    if (barred) return new ModelFailure("network", `Could not reach ${url.host}. ${barred}`);
    const remedy = isLoopback(url)
      ? "Check that the server is running, and that the browser lets this page use the local network."
      : "Check the network and the base URL.";
    return new ModelFailure("network", `Could not reach ${url.host}. ${remedy}`, {});
  }
  const remedy = profileFor(url).corsRemedy ?? "The server must allow this page's origin.";
  return new ModelFailure(
    "cors",
    `${url.host} is reachable, but the browser got no answer that it may read, usually because of CORS. ${remedy} Some servers also answer a wrong API key this way.`,
    {},
  );
}

export const customFetchFailure = (error: unknown): ModelFailure =>
  new ModelFailure(
    "network",
    `The request to the model failed (${messageOf(error)}). Check the network, CORS and the API key.`,
    {},
  );

export const cutFailure = (): ModelFailure =>
  new ModelFailure("cut", "The connection was cut before the model finished.", {});

export const stalledFailure = (ms: number): ModelFailure =>
  new ModelFailure(
    "stalled",
    `The model stalled: nothing arrived for ${ms / 1000} seconds. Retry, or choose another model.`,
  );

export const notAModelFailure = (): ModelFailure =>
  new ModelFailure(
    "not_a_model",
    "The server answered, but not as a model does. Check the base URL, which usually ends in /v1.",
  );

export const filteredFailure = (why = ""): ModelFailure =>
  new ModelFailure(
    "filtered",
    `The provider's content filter ended the reply. Try other words.${why && ` It said: ${why.slice(0, MAX_DETAIL_LENGTH)}`}`,
  );

export const settingFailure = (option: string, refusal: string): ModelFailure =>
  new ModelFailure(
    "setting_refused",
    `This model does not take that ${option}, so it is left out. ${refusal}`,
    {},
  );

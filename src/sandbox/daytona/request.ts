// One request to Daytona: its time limit, its retries, and errors that hold no secret.
import type * as z from "zod";
import { pause } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure, messageOf, withoutWebPage } from "../../base/failure";

export interface Account {
  apiKey: string;
  baseURL: string;
  fetch: typeof fetch | undefined;
}

export interface Server {
  url: string;
  /** The header that signs in, and what in it is secret. */
  headers: Record<string, string>;
  secret: string;
  fetch: typeof fetch | undefined;
}

export interface Call {
  method?: "GET" | "POST" | "DELETE";
  query?: Record<string, string>;
  json?: object;
  body?: FormData | Blob;
  /** Doing it twice would do harm, so it is not tried again. */
  once?: boolean;
  withinMs?: number;
  signal?: AbortSignal;
}

/** Daytona answered, and said no. */
export class Refusal extends Failure {
  constructor(
    readonly status: number,
    said: string,
  ) {
    super("sandbox_refused", `Daytona answered ${status}${said && `: ${withoutWebPage(said)}`}`);
  }
}

const ANSWER_MS = 30_000;
const RETRY_MS = [300, 1500];

/** For `catch`. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof Refusal && error.status === 404) return undefined;
  throw error;
}

/** Trouble with the way there, and not with what was asked. */
export const isOutage = (error: unknown): boolean =>
  !(error instanceof Refusal) || error.status === 429 || error.status > 500;

export async function request(
  server: Server,
  path: string,
  call: Call = {},
): Promise<Uint8Array<ArrayBuffer>> {
  for (const waitMs of call.once ? [] : RETRY_MS) {
    try {
      return await attempt(server, path, call);
    } catch (error) {
      if (!isOutage(error) || call.signal?.aborted) throw error;
      await pause(waitMs, call.signal ?? new AbortController().signal);
    }
  }
  return attempt(server, path, call);
}

export function parse<Reply>(schema: z.ZodType<Reply>, bytes: Uint8Array): Reply {
  const { data, success } = schema.safeParse(toJson(bytes));
  if (success) return data;
  throw new Failure("sandbox_unavailable", "Daytona's reply was not what its API describes");
}

async function attempt(server: Server, path: string, call: Call): Promise<Uint8Array<ArrayBuffer>> {
  const { method = "GET", query, json, body, withinMs = ANSWER_MS, signal } = call;
  const { url, headers, secret, fetch: send = fetch } = server;
  const scrub = (text: string): string =>
    text.replaceAll(secret, "[hidden]").slice(0, 300).replace(/\.$/, "").toWellFormed();
  const late = new AbortController();
  const cancel = countDown(withinMs, () =>
    late.abort(new Error(`no answer in ${withinMs / 1000} s`)),
  );
  try {
    const response = await send(`${url}${path}${query ? `?${new URLSearchParams(query)}` : ""}`, {
      method,
      headers: { ...headers, ...(json && { "content-type": "application/json" }) },
      body: json ? JSON.stringify(json) : body,
      credentials: "omit",
      redirect: "error",
      cache: "no-store",
      signal: signal ? AbortSignal.any([signal, late.signal]) : late.signal,
    });
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (response.ok) return bytes;
    const { message, errors } = Object(toJson(bytes));
    throw new Refusal(response.status, scrub(String(message ?? errors ?? "")));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // No `cause`, which could quote the header.
    throw new Failure(
      "sandbox_unavailable",
      `Daytona could not be reached: ${scrub(messageOf(error))}`,
    );
  } finally {
    cancel();
  }
}

function toJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

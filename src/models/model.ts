import type { Context } from "../agent/context";
import { Failure } from "../base/failure";
import type { Api, Effort, ModelId, Reply, Tuning } from "../log/events";

export interface ModelOptions {
  /** May be relative to the page. */
  baseURL: string;
  name: string;
  apiKey?: string;
  /** "chat" unless the provider's profile says otherwise. */
  api?: Api;
  /** This and the next three are learnt from the server, or left to it, unless they are given. */
  contextWindow?: number;
  maxOutputTokens?: number;
  effort?: Effort;
  temperature?: number;
  /** Tries the Responses API's WebSocket mode first. It signs in by cookie, or by these subprotocols. */
  webSocket?: boolean | { protocols: string[] };
  /** It gets a short prompt and few tools. By default, if a local server says that it is small. */
  small?: boolean;
  /** For a proxy's headers, token refresh, or a model with no server. */
  fetch?: typeof fetch;
}

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: object;
}

export interface Prompt extends Context {
  tools: readonly ToolSpec[];
  /** Of earlier calls that the messages may no longer show. */
  usedCallIds?: readonly string[];
  tuning?: Tuning;
}

export type OnDelta = (part: "text" | "reasoning" | "call", delta: string) => void;

export interface Completion extends Reply {
  /** The server broke it off, and expects to be asked for the rest. */
  paused?: boolean;
}

/** A reply as the server sent it: ids may be missing or reused, and usage absent. */
export interface RawReply extends Omit<Completion, "toolCalls" | "usage"> {
  calls: { id: string; name: string; arguments: string }[];
  usage?: Reply["usage"];
}

/** Builds one reply from the JSON chunks of a stream. */
export interface Assembler {
  add(chunk: unknown): void;
  /** The server has said that the reply is whole. Only usage may still follow. */
  readonly finished: boolean;
  reply(): RawReply;
}

export class ModelFailure extends Failure {
  constructor(
    code: string,
    message: string,
    /** Set if another attempt may succeed. */
    readonly retry?: { afterMs?: number },
  ) {
    super(code, message);
  }
}

export const givenUrl = (baseURL: string): URL => new URL(baseURL, globalThis.location?.href);

/** Claude caches only on request, and signs its thinking together with all that came before. */
export const isClaude = (name: string, api: Api): boolean =>
  api === "messages" || /^~?anthropic\//.test(name);

export function isSameModel(a: ModelId | undefined, b: ModelId): boolean {
  return a?.name === b.name && a.host === b.host && a.api === b.api;
}

// The flags that every command has.
import { accessSync, constants, statSync } from "node:fs";
import { dirname } from "node:path";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { Failure, messageOf } from "../base/failure";
import { APIS, type Budget } from "../log/events";
import type { ModelOptions } from "../models/model";
import { profileFor } from "../models/profiles";
import { isRegistryAddress } from "../packages/names";
import { checkedModel, type PlaygroundOptions } from "../playground";

export const BAD_USAGE = "bad_usage";
export const badUsage = (message: string): Failure => new Failure(BAD_USAGE, message);

const SHARED = {
  "base-url": { type: "string" },
  model: { type: "string" },
  api: { type: "string" },
  "context-window": { type: "string" },
  small: { type: "boolean" },
  "max-steps": { type: "string" },
  "max-tokens": { type: "string" },
  "max-seconds": { type: "string" },
  npm: { type: "boolean" },
  registry: { type: "string" },
  save: { type: "string" },
} as const;

type Shared = ReturnType<typeof parseArgs<{ options: typeof SHARED }>>["values"];

export function parseFlags<Own extends ParseArgsConfig["options"]>(args: string[], own: Own) {
  try {
    return parseArgs({ args, options: { ...SHARED, ...own }, allowPositionals: true });
  } catch (error) {
    throw badUsage(messageOf(error).replace(/ To specify a positional argument.*/s, ""));
  }
}

export function wholeNumber(flag: string, text?: string, most = Infinity): number | undefined {
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  const range = most === Infinity ? "above 0" : `from 1 to ${most}`;
  throw badUsage(`--${flag} takes a whole number ${range}, not ${JSON.stringify(text)}.`);
}

export const playgroundOptions = (flags: Shared): PlaygroundOptions => ({
  model: modelOf(flags),
  limits: limitsOf(flags),
  packages: { npm: registryOf(flags) },
});

function registryOf({ npm, registry }: Shared): string | boolean | undefined {
  if (registry === undefined || isRegistryAddress(registry)) return registry ?? npm;
  throw badUsage("--registry takes an http or https address, with no password or query.");
}

function modelOf(flags: Shared): ModelOptions {
  const { "base-url": baseURL, model: name, small } = flags;
  if (!baseURL || !name) throw badUsage("Name a model, with --base-url URL and --model NAME.");
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL))
    throw badUsage("--base-url takes an http or https address, such as http://localhost:11434/v1.");
  const api = APIS.find((each) => each === flags.api);
  if (api !== flags.api) throw badUsage(`--api takes one of: ${APIS.join(", ")}.`);
  const contextWindow = wholeNumber("context-window", flags["context-window"]);

  const apiKey = process.env.FUMEHOOD_API_KEY?.trim() || undefined;
  const { name: provider, keysURL } = profileFor(new URL(baseURL));
  if (keysURL && !apiKey)
    throw badUsage(`${provider} needs a key. Make one at ${keysURL}, and set FUMEHOOD_API_KEY.`);
  return checkedModel({ baseURL, name, apiKey, api, contextWindow, small });
}

function limitsOf(flags: Shared): Budget {
  const seconds = wholeNumber("max-seconds", flags["max-seconds"]);
  const limits = {
    steps: wholeNumber("max-steps", flags["max-steps"]),
    tokens: wholeNumber("max-tokens", flags["max-tokens"]),
    timeMs: seconds && seconds * 1000,
  };
  return Object.fromEntries(Object.entries(limits).filter(([, limit]) => limit));
}

/** Adds where the key comes from, which the library's messages do not know. */
export function withKeyAdvice(message: string): string {
  if (!/\bAPI key\b/.test(message)) return message;
  const unset = process.env.FUMEHOOD_API_KEY?.trim() ? "" : ", which is not set";
  return `${message} The key comes from FUMEHOOD_API_KEY${unset}.`;
}

/** Called before the work, so that a mistyped path does not cost a run. */
export function checkSavePath(path: string | undefined): void {
  if (path === undefined) return;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /(^|[/\\])$/.test(path)) throw new Error("it names no file");
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw badUsage(`--save cannot write ${JSON.stringify(path)}: ${messageOf(error)}.`);
  }
}

// Checks what an application passes in, once, so that the rest of the harness can trust it.

import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { BadInput } from "../base/bad-input";
import { Failure } from "../base/failure";
import { APIS, EFFORTS, PLACEMENTS } from "../log/events";
import { givenUrl, type ModelOptions } from "../models/model";
import { isRegistryAddress } from "../packages/names";
import { RULES } from "../storage/storage";
import { hostToolProblems } from "../tools/check-host-tools";
import { filePath } from "../workspace/paths";
import type { AgentOptions, ConfigureOptions, CreateOptions, SendOptions } from "./api";

// The first screen has only zod/mini, which brings no messages. `jitless` is for the full zod that
// loads later: it would compile parsers with `Function`, which a strict content policy forbids.
z.config({ ...english(), jitless: true });

const MAX_NAME_LENGTH = 200;

/** A message too long for the model is saved as a file, so it must fit in one. */
const MAX_MESSAGE_LENGTH = 30_000_000;

const MAX_SOURCE_LENGTH = 100_000;

export const callable = z.custom((value) => typeof value === "function", "expected a function");
export const amount = z.custom(
  (value) => typeof value === "number" && value >= 0,
  "expected 0 or more",
);
const names = z.array(z.string());
const content = z.union(
  [z.string(), z.instanceof(Uint8Array)],
  "expected a string or a Uint8Array",
);
const fileMap = z.record(z.string(), content);

const sourceText = z.optional(z.string().check(z.maxLength(MAX_SOURCE_LENGTH)));
export const agentSchema = z.object({ source: sourceText, prompt: sourceText });
const placement = z.optional(z.enum(PLACEMENTS));

function isWebAddress(baseURL: string): boolean {
  try {
    return /^https?:$/.test(givenUrl(baseURL).protocol);
  } catch {
    return false;
  }
}

const model = z.object({
  baseURL: z
    .string()
    .check(z.minLength(1), z.refine(isWebAddress, "expected an http or https address")),
  name: z.string().check(z.minLength(1)),
  apiKey: z.optional(
    z.string().check(z.regex(/^\s*[ -~]*\s*$/, "has a character that no key has; copy it again")),
  ),
  api: z.optional(z.enum(APIS)),
  contextWindow: z.optional(z.number().check(z.positive())),
  maxOutputTokens: z.optional(z.int().check(z.positive())),
  effort: z.optional(z.enum(EFFORTS)),
  temperature: z.optional(z.number().check(z.gte(0), z.lte(2))),
  webSocket: z.optional(
    z.union([
      z.boolean(),
      z.object({
        protocols: z.array(
          z
            .string()
            .check(
              z.regex(/^[\w!#$%&'*+.^`|~-]+$/, "has a character that a subprotocol cannot hold"),
            ),
        ),
      }),
    ]),
  ),
  small: z.optional(z.boolean()),
  fetch: z.optional(callable),
});

const registry = z
  .string()
  .check(
    z.refine(isRegistryAddress, "must be an http or https address, with no password or query"),
  );

const source = z.optional(z.union([z.boolean(), registry]));

const provider = z.object({
  name: z.string(),
  description: z.string(),
  network: z.boolean(),
  create: callable,
});

export const optionsSchema = z.object({
  model,
  instructions: z.optional(z.union([z.string(), callable])),
  allowedTools: z.optional(names),
  sandboxes: z.optional(z.array(provider).check(z.minLength(1))),
  python: z.optional(provider),
  packages: z.optional(z.strictObject({ npm: source, python: source, ask: z.optional(callable) })),
  agent: z.optional(agentSchema),
  onApproval: z.optional(callable),
  permissions: z.optional(z.record(z.string(), z.enum(RULES))),
  models: z.optional(
    z.union([
      z.array(z.string().check(z.minLength(1))),
      z.record(z.string().check(z.minLength(1)), model),
    ]),
  ),
  reviewModel: z.optional(model),
  limits: z.optional(z.partial(z.object({ steps: amount, tokens: amount, timeMs: amount }))),
});

const create = z.partial(
  z.object({
    files: fileMap,
    sandbox: z.string(),
    allowedTools: names,
    memory: z.boolean(),
    placement,
  }),
);
const send = z.object({
  text: z.string().check(z.maxLength(MAX_MESSAGE_LENGTH)),
  attachments: z.optional(fileMap),
  signal: z.optional(z.instanceof(AbortSignal)),
});

export function check(
  schema: z.core.$ZodType,
  value: unknown,
  what: string,
  more: string[] = [],
): void {
  const issues = z.safeParse(schema, value).error?.issues ?? [];
  if (issues.length + more.length > 0) throw new BadInput(what, issues, more);
}

export function checkedOptions<Options extends AgentOptions>(
  options: Options,
  schema: z.ZodMiniType = optionsSchema,
): Options {
  check(schema, options, "The playground's options", hostToolProblems(options?.tools ?? []));
  return options;
}

export const checkCreate = (options: CreateOptions): void =>
  check(create, options, "The conversation's options");

export const checkArchive = (archive: Uint8Array | Blob): void =>
  check(archive instanceof Blob ? z.unknown() : z.instanceof(Uint8Array), archive, "The archive");

export const checkStream = (stream: WritableStream): void =>
  check(z.instanceof(WritableStream), stream, "The stream");

export const checkId = (id: string): void => check(z.string(), id, "The id");

export function checkConfigure(options: ConfigureOptions): void {
  check(z.optional(z.boolean()), options.memory, "The setting for memory");
  check(placement, options.placement, "The placement");
}

export const checkFiles = (files: unknown): void =>
  check(
    z.union([z.instanceof(Uint8Array), fileMap], "expected a zip's bytes, or files by path"),
    files,
    "The files",
  );

export const checkSearch = (query: string, limit: number | undefined): void =>
  check(z.object({ query: z.string(), limit: z.optional(amount) }), { query, limit }, "The search");

export function checkContent(path: string, data: unknown): asserts data is string | Uint8Array {
  check(content, data, `The content for ${filePath(path)}`);
}

/** Nothing comes before the first event, which says what the conversation may use. */
export function checkedPoint(seq: number, log: readonly unknown[]): number {
  if (Number.isInteger(seq) && seq >= 0 && seq <= log.length) return Math.max(1, seq);
  throw new Failure(
    "bad_input",
    `There is no event ${JSON.stringify(seq)}. Give the seq of one, from 1 to ${log.length}.`,
  );
}

export function checkedName(name: string): string {
  check(z.string().check(z.trim(), z.minLength(1), z.maxLength(MAX_NAME_LENGTH)), name, "The name");
  return name.trim().normalize("NFC");
}

export function checkSend(text: string, { attachments, signal }: SendOptions): void {
  check(send, { text, attachments, signal }, "The message");
  if (text.trim() === "" && Object.keys(attachments ?? {}).length === 0) {
    throw new Failure("bad_input", "The message is empty.");
  }
}

/** A copy, so that a later change to the original cannot send its key to another address. */
export function checkedModel(options: ModelOptions): ModelOptions {
  check(model, options, "The model's settings");
  return { ...options, apiKey: options.apiKey?.trim() };
}

// Checks what an application passes in, once, so that the rest of the harness can trust it.

import * as z from "zod";
import { BadInput } from "../base/bad-input";
import { Failure } from "../base/failure";
import { APIS, EFFORTS, PLACEMENTS } from "../log/events";
import { type ModelOptions, serverUrl } from "../models/model";
import { isRegistryAddress } from "../packages/names";
import { RULES } from "../storage/storage";
import { hostToolProblems } from "../tools/check-host-tools";
import { filePath } from "../workspace/paths";
import type { AgentOptions, ConfigureOptions, CreateOptions, SendOptions } from "./api";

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

const sourceText = z.string().max(MAX_SOURCE_LENGTH).optional();
export const agentSchema = z.object({ source: sourceText, prompt: sourceText });
const placement = z.enum(PLACEMENTS).optional();

function isWebAddress(baseURL: string): boolean {
  try {
    return /^https?:$/.test(serverUrl(baseURL).protocol);
  } catch {
    return false;
  }
}

const model = z.object({
  baseURL: z.string().min(1).refine(isWebAddress, "expected an http or https address"),
  name: z.string().min(1),
  apiKey: z
    .string()
    .regex(/^\s*[ -~]*\s*$/, "has a character that no key has; copy it again")
    .optional(),
  api: z.enum(APIS).optional(),
  contextWindow: z.number().positive().optional(),
  maxOutputTokens: z.int().positive().optional(),
  effort: z.enum(EFFORTS).optional(),
  temperature: z.number().min(0).max(2).optional(),
  webSocket: z
    .union([
      z.boolean(),
      z.object({
        protocols: z.array(
          z
            .string()
            .regex(/^[\w!#$%&'*+.^`|~-]+$/, "has a character that a subprotocol cannot hold"),
        ),
      }),
    ])
    .optional(),
  small: z.boolean().optional(),
  fetch: callable.optional(),
});

const registry = z
  .string()
  .refine(isRegistryAddress, "must be an http or https address, with no password or query");

const source = z.union([z.boolean(), registry]).optional();

const provider = z.object({
  name: z.string(),
  description: z.string(),
  network: z.boolean(),
  create: callable,
});

export const optionsSchema = z.object({
  model,
  instructions: z.union([z.string(), callable]).optional(),
  allowedTools: names.optional(),
  sandboxes: z.array(provider).min(1).optional(),
  python: provider.optional(),
  packages: z.strictObject({ npm: source, python: source, ask: callable.optional() }).optional(),
  agent: agentSchema.optional(),
  onApproval: callable.optional(),
  permissions: z.record(z.string(), z.enum(RULES)).optional(),
  models: z.union([z.array(z.string().min(1)), z.record(z.string().min(1), model)]).optional(),
  reviewModel: model.optional(),
  limits: z.object({ steps: amount, tokens: amount, timeMs: amount }).partial().optional(),
});

const create = z
  .object({
    files: fileMap,
    sandbox: z.string(),
    allowedTools: names,
    memory: z.boolean(),
    placement,
  })
  .partial();
const send = z.object({
  text: z.string().max(MAX_MESSAGE_LENGTH),
  attachments: fileMap.optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

export function check(schema: z.ZodType, value: unknown, what: string, more: string[] = []): void {
  const issues = schema.safeParse(value).error?.issues ?? [];
  if (issues.length + more.length > 0) throw new BadInput(what, issues, more);
}

export function checkedOptions<Options extends AgentOptions>(
  options: Options,
  schema: z.ZodType = optionsSchema,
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
  check(z.boolean().optional(), options.memory, "The setting for memory");
  check(placement, options.placement, "The placement");
}

export const checkFiles = (files: unknown): void =>
  check(
    z.union([z.instanceof(Uint8Array), fileMap], "expected a zip's bytes, or files by path"),
    files,
    "The files",
  );

export const checkSearch = (query: string, limit: number | undefined): void =>
  check(z.object({ query: z.string(), limit: amount.optional() }), { query, limit }, "The search");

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
  check(z.string().trim().min(1).max(MAX_NAME_LENGTH), name, "The name");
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

// What a frame may say. It runs the model's code, so every message is checked.
import * as z from "zod";
import { LIMITS } from "./app";

const line = z.string().max(2000);
const store = z.array(z.tuple([z.string(), z.string()]));

const entry = z.object({
  /** "uncaught" errors stopped some code, and "unloaded" ones kept it from starting. */
  kind: z.enum(["log", "warning", "error", "uncaught", "unloaded", "blocked", "missing"]),
  text: line,
  /** Such as "src/app.ts:12". */
  place: line.optional(),
});

export const reading = z.object({
  title: line,
  text: z.string().max(LIMITS.text),
  /** The files that the page was not done with. */
  loading: z.array(line).max(LIMITS.controls),
  controls: z.array(line).max(LIMITS.controls + 1),
  graphics: z.array(line).max(LIMITS.controls),
});

export const acted = z.object({ done: z.boolean(), text: line });

/** A message is read in the outer frame, which has a `Blob` of its own and may soon be gone. */
const blob = z
  .custom<Blob>((value) => Object.prototype.toString.call(value) === "[object Blob]")
  .transform((given) => new Blob([given]));

export const pictured = z.object({ png: blob, top: z.int(), whole: z.int(), isWider: z.boolean() });

const download = z.object({ type: z.literal("download"), name: line, blob });

export const fromFrame = z.discriminatedUnion("type", [
  download,
  z.object({ type: z.literal("alive") }),
  z.object({ type: z.literal("dialog") }),
  z.object({ type: z.literal("unsealed") }),
  z.object({ type: z.literal("entry"), entry }),
  z.object({ type: z.literal("reply"), id: z.number(), value: z.unknown() }),
  z.object({ type: z.literal("file"), id: z.number(), paths: z.array(line).max(100) }),
  z.object({ type: z.literal("go"), paths: z.array(line).max(300), suffix: line }),
  z.object({ type: z.literal("moved"), suffix: line }),
  z.object({
    type: z.literal("store"),
    name: z.enum(["localStorage", "sessionStorage"]),
    items: store,
  }),
]);

export type Entry = z.infer<typeof entry>;
export type Download = z.infer<typeof download>;
export type Reading = z.infer<typeof reading>;
export type Pictured = z.infer<typeof pictured>;
export type Acted = z.infer<typeof acted>;
export type FromFrame = z.infer<typeof fromFrame>;

// What the worker may tell the page. Python can reach all of the worker, so none of it is believed.
import * as z from "zod/mini";
import { MAX_FILE_BYTES, MEGABYTE } from "../../workspace/files";
import { isNormalPath } from "../../workspace/paths";
import { MAX_HOST_INPUT_LENGTH, MAX_HOST_NAME_LENGTH } from "../host-calls";
import { MAX_WRITTEN_BYTES } from "../limits";
import { MAX_PICTURES, MAX_VARIABLE_BYTES } from "./protocol";

const MAX_CHANGES = 250_000;
/** For the list of chunks. */
const MAX_INDEX_BYTES = 8 * MEGABYTE;

const text = (most: number) => z.string().check(z.maxLength(most));
const list = <Item extends z.ZodMiniType>(item: Item, most: number) =>
  // The length comes first, since an array with holes can claim any.
  z.pipe(
    z.custom<unknown[]>((value) => Array.isArray(value) && value.length <= most),
    z.array(item),
  );
const bytes = (least: number, most: number) =>
  z.custom<Uint8Array<ArrayBuffer>>(
    (value) => value instanceof Uint8Array && value.length >= least && value.length <= most,
  );

const path = z.string().check(z.refine(isNormalPath));
const content = z.union([bytes(0, MAX_FILE_BYTES), z.literal("folder"), z.null()]);
const changes = list(z.tuple([path, content]), MAX_CHANGES).check(
  z.refine(
    (all) =>
      all.reduce((sum, [, each]) => sum + (each instanceof Uint8Array ? each.length : 0), 0) <=
      MAX_WRITTEN_BYTES,
  ),
);

const done = z.object({
  type: z.literal("done"),
  exitCode: z.int().check(z.gte(0), z.lte(255)),
  changes,
  /** To /tmp, which a program shares with its shell. */
  temporary: changes,
  unread: z.int().check(z.gte(0)),
  pictures: list(path, MAX_PICTURES),
  /** It may hold much memory outside Python's own, so it should be replaced. */
  isWorn: z.boolean(),
  /** From a capture, unless nothing changed. `needs` are the earlier packs that hold the rest. */
  image: z.optional(
    z.object({
      pack: bytes(1, MAX_VARIABLE_BYTES + MAX_INDEX_BYTES),
      needs: list(text(64), 1000),
    }),
  ),
});

const message = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready"), memory: z.optional(z.instanceof(Blob)) }),
  z.object({ type: z.literal("pong") }),
  z.object({ type: z.literal("crashed"), reason: text(1000) }),
  z.object({ type: z.literal("exceeded"), limit: z.enum(["memory", "written"]) }),
  z.object({
    type: z.literal("output"),
    stream: z.enum(["stdout", "stderr"]),
    bytes: bytes(1, Number.POSITIVE_INFINITY),
  }),
  z.object({
    type: z.literal("host_call"),
    id: z.int(),
    name: text(MAX_HOST_NAME_LENGTH),
    json: z.optional(text(MAX_HOST_INPUT_LENGTH)),
  }),
  z.object({ type: z.literal("need"), modules: list(text(200), 1000) }),
  done,
]);

export type FromWorker = z.infer<typeof message>;
export type Done = z.infer<typeof done>;

export const readMessage = (data: unknown): FromWorker | undefined => message.safeParse(data).data;

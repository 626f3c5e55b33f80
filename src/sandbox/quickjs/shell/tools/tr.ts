// Like GNU's, it works on bytes.
import { encode, splitBytes } from "../system/bytes";
import type { Tool } from "../system/call";
import { operandsOf, readOptions } from "../system/options";
import { CLASSES } from "../text/brackets";
import { unescaped } from "../text/escapes";

const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const ONE = String.raw`\\[0-7]{1,3}|\\?[^]`;
const ITEM = new RegExp(
  String.raw`\[:(\w+):\]|\[=(.)=\]|\[(${ONE})\*(\d*)\]|(${ONE})(?:-(${ONE}))?`,
  "g",
);

const byteOf = (text: string): number => encode(unescaped(text, "awk"))[0] ?? 0;

/** `length` is what a [c*] fills the set up to. */
function readSet(text: string, length = 0): number[] {
  const items = [...splitBytes(text).matchAll(ITEM)].map(
    ([item, name, same, repeated, count, from = "", to = from]) => {
      if (name) {
        if (!CLASSES.has(name)) throw new Error(`invalid character class '${name}'`);
        const regex = new RegExp(`[${CLASSES.get(name)}]`, "u");
        return BYTES.filter((byte) => byte < 128 && regex.test(String.fromCharCode(byte)));
      }
      if (repeated)
        return Number(count)
          ? Array<number>(Math.min(Number(count), 256)).fill(byteOf(repeated))
          : byteOf(repeated);
      const [first, last] = [byteOf(same ?? from), byteOf(same ?? to)];
      if (last < first) throw new Error(`the range '${item}' is in reverse order`);
      return BYTES.slice(first, last + 1);
    },
  );
  const missing = Math.max(0, length - items.filter(Array.isArray).flat().length);
  return items.flatMap((item) => (Array.isArray(item) ? item : Array<number>(missing).fill(item)));
}

export const tr: Tool = async (call) => {
  const options = readOptions(
    call.args,
    "c|C|complement d|delete s|squeeze-repeats t|truncate-set1",
    { inOrder: true },
  );
  const [deletes, squeezes] = [options.has("d"), options.has("s")];
  const [first = "", second] = operandsOf(
    options,
    deletes === squeezes ? 2 : 1,
    deletes && !squeezes ? 1 : 2,
  );
  const listed = readSet(first);
  const from = options.has("c") ? BYTES.filter((byte) => !listed.includes(byte)) : listed;
  const to = second === undefined ? from : readSet(second, from.length);
  if (to.length === 0 && from.length > 0 && !options.has("t"))
    throw new Error("the second set must not be empty");
  if (/[^\0-\x7f]/.test(first + (second ?? "")))
    call.process.complain(
      "tr: warning: tr works on bytes, and may break other characters. Use sed's y or s.",
    );

  const DELETED = -1;
  const table = [...BYTES];
  for (const [index, byte] of from.entries())
    table[byte] = deletes
      ? DELETED
      : (to[index] ?? (options.has("t") ? byte : (to.at(-1) ?? byte)));
  const isSqueezed = BYTES.map((byte) => squeezes && to.includes(byte));
  let last = DELETED;
  for await (const chunk of call.open().chunks()) {
    const result = new Uint8Array(chunk.length);
    let length = 0;
    for (const given of chunk) {
      const byte = table[given] ?? DELETED;
      if (byte === DELETED || (byte === last && isSqueezed[byte])) continue;
      result[length++] = last = byte;
    }
    await call.print(result.subarray(0, length));
  }
};

import { type Bytes, concat, NEWLINE, STRAY } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { readOptions } from "../system/options";
import type { Input } from "../system/streams";
import { SPACE } from "../text/brackets";
import { lengthOf, widthOf } from "../text/characters";
import { expandTabs } from "./layout";

const KINDS = ["l", "w", "m", "c", "L"] as const;
type Counts = Record<(typeof KINDS)[number], number>;

const STRAYS = new RegExp(`[${STRAY}]`, "gu");
const IS_SPACE = new RegExp(`[${SPACE}\\xa0\\u2007\\u202f\\u2060]`, "u");

function countLines(bytes: Bytes): number {
  let lines = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}

/** What cannot be printed neither starts a word nor ends one. */
function countWords(text: string, state: { isInWord: boolean }): number {
  let words = 0;
  let { isInWord } = state;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < 0xa0 ? code === 32 || (code >= 9 && code <= 13) : IS_SPACE.test(text.charAt(at)))
      isInWord = false;
    else if (!isInWord && code > 32 && (code < 127 || code > 0xa0) && code >> 8 !== 0xdc) {
      words++;
      isInWord = true;
    }
  }
  state.isInWord = isInWord;
  return words;
}

/** Chunks that split no character, as one line may be the whole file. */
async function* wholeCharacters(input: Input): AsyncGenerator<Bytes> {
  let rest: Bytes = new Uint8Array();
  for await (const chunk of input.chunks()) {
    const bytes = rest.length > 0 ? concat([rest, chunk]) : chunk;
    const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
    const end = lead < 0 ? bytes.length : Math.max(0, bytes.length - 3) + lead;
    yield bytes.subarray(0, end);
    rest = bytes.subarray(end);
  }
  yield rest;
}

async function count(call: Call, input: Input, kinds: string[]): Promise<Counts> {
  const counts = { l: 0, w: 0, m: 0, c: 0, L: 0 };
  const readsText = kinds.some((kind) => "wmL".includes(kind));
  const state = { isInWord: false };
  for await (const bytes of kinds.includes("L") ? input.blocks() : wholeCharacters(input)) {
    const text = readsText ? call.decode(bytes) : "";
    counts.c += bytes.length;
    if (kinds.includes("l")) counts.l += countLines(bytes);
    if (kinds.includes("w")) counts.w += countWords(text, state);
    if (kinds.includes("m"))
      counts.m += call.bytewise ? bytes.length : lengthOf(text.replace(STRAYS, ""));
    for (const line of kinds.includes("L") ? text.split(/[\n\r\f]/) : [])
      counts.L = Math.max(counts.L, widthOf(expandTabs(line, 8)));
  }
  return counts;
}

export const wc: Tool = async (call) => {
  call.followLocale();
  const options = readOptions(call.args, "l|lines w|words m|chars c|bytes L|max-line-length");
  const { operands } = options;
  const kinds = KINDS.filter((kind) =>
    options.given.length > 0 ? options.has(kind) : "lwc".includes(kind),
  );
  const rows: [Counts, string][] = [];
  const sizes: (number | undefined)[] = [];
  await call.each(operands.length > 0 ? operands : ["-"], async (name) => {
    const isFolder = call.files.isFolder(name);
    if (isFolder) call.fail(`${name}: Is a directory`);
    const input = isFolder ? call.process.inputOf("") : call.open(name);
    sizes.push(input.size);
    rows.push([await count(call, input, kinds), operands.length > 0 ? ` ${name}` : ""]);
  });
  if (operands.length > 1) {
    const total = { l: 0, w: 0, m: 0, c: 0, L: 0 };
    for (const [counts] of rows)
      for (const kind of kinds)
        total[kind] = kind === "L" ? Math.max(total.L, counts.L) : total[kind] + counts[kind];
    rows.push([total, " total"]);
  }
  const digits = `${sizes.reduce<number>((sum, size = 0) => sum + size, 0)}`.length;
  const width =
    kinds.length === 1 && operands.length <= 1
      ? 1
      : Math.max(digits, sizes.includes(undefined) ? 7 : 1);
  await call.printLines(
    rows.map(
      ([counts, name]) => kinds.map((kind) => `${counts[kind]}`.padStart(width)).join(" ") + name,
    ),
  );
};

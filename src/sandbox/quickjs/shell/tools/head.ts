// head and tail. They look only at the end of a file that they print.
import { type Bytes, concat, NEWLINE } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { readCount, readOptions } from "../system/options";
import type { Input } from "../system/streams";

const FIRST_ROOM = 1024 * 1024;

interface Amount {
  count: number;
  sign: string;
  /** What ends each thing that is counted. Without it, bytes are. */
  delimiter?: number;
}

function eachPart(call: Call, act: (input: Input, amount: Amount) => Promise<void>): Promise<void> {
  const options = readOptions(
    call.args,
    "n|lines= c|bytes= q|quiet|silent v|verbose z|zero-terminated",
    { digits: "n" },
  );
  const unit = options.last("n", "c") ?? "n";
  const [, sign = "", digits = ""] = /^([-+]?)(.*)$/s.exec(options.get(unit) ?? "10") ?? [];
  const delimiter = unit === "c" ? undefined : options.has("z") ? 0 : NEWLINE;
  const amount = { sign, count: readCount(digits), delimiter };
  const hasTitles = options.has("v") || (options.operands.length > 1 && !options.has("q"));
  let gap = "";
  return call.eachInput(options.operands, async (input, name) => {
    if (hasTitles) await call.print(`${gap}==> ${name === "-" ? "standard input" : name} <==\n`);
    gap = "\n";
    await act(input, amount);
  });
}

/** Reads the first lines or bytes, and leaves the rest. */
async function* first(input: Input, { count, delimiter }: Amount): AsyncGenerator<Bytes> {
  for (let left = count; left > 0; ) {
    const chunk = await input.read();
    if (!chunk) return;
    let end = delimiter === undefined ? Math.min(left, chunk.length) : 0;
    left -= end;
    while (delimiter !== undefined && left > 0 && end < chunk.length) {
      const found = chunk.indexOf(delimiter, end);
      end = found + 1 || chunk.length;
      if (found >= 0) left--;
    }
    input.unread(chunk.subarray(end));
    yield chunk.subarray(0, end);
  }
}

/** Where the last lines or bytes start. */
function startOfLast(bytes: Bytes, { count, delimiter }: Amount): number {
  if (delimiter === undefined) return Math.max(0, bytes.length - count);
  let start = bytes.length;
  for (let left = count; left > 0 && start > 0; left--)
    start = start > 1 ? bytes.lastIndexOf(delimiter, start - 2) + 1 : 0;
  return start;
}

/** Reads to the end, and drops on the way what can no longer be among the last. */
async function last(call: Call, input: Input, amount: Amount): Promise<Bytes> {
  let pieces: Bytes[] = [];
  let [size, room] = [0, FIRST_ROOM];
  function trim(): Bytes {
    const bytes = concat(pieces);
    const kept = bytes.subarray(startOfLast(bytes, amount));
    call.process.limits.hold(kept.length);
    [pieces, size, room] = [[kept], kept.length, FIRST_ROOM + 2 * kept.length];
    return kept;
  }
  for (let chunk = await input.read(Infinity); chunk; chunk = await input.read(Infinity)) {
    pieces.push(chunk);
    size += chunk.length;
    if (size > room) trim();
  }
  return trim();
}

async function printAll(call: Call, chunks: AsyncGenerator<Bytes>): Promise<void> {
  for await (const chunk of chunks) await call.print(chunk);
}

export const head: Tool = (call) =>
  eachPart(call, async (input, amount) => {
    if (amount.sign !== "-") return printAll(call, first(input, amount));
    const bytes = await input.all();
    await printAll(
      call,
      call.process.inputOf(bytes.subarray(0, startOfLast(bytes, amount))).chunks(),
    );
  });

export const tail: Tool = (call) => {
  if (/^\+\d+$/.test(call.args[0] ?? "")) call.args.unshift("-n");
  return eachPart(call, async (input, amount) => {
    if (amount.sign === "+")
      for await (const _ of first(input, { ...amount, count: amount.count - 1 }));
    else input.unread(await last(call, input, amount));
    await printAll(call, input.chunks());
  });
};

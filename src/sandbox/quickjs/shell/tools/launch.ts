// Tools that run another command, or wait: xargs, env, timeout and sleep.
import type { Call, Tool } from "../system/call";
import { type Options, operandsOf, readOptions } from "../system/options";
import { unescaped } from "../text/escapes";

const XARGS = `0|null d|delimiter= n|max-args= L= I= i|replace? r|no-run-if-empty t|verbose a|arg-file= P|max-procs=`;
const ITEM = /(?:"[^"]*"|'[^']*'|\\.|[^ \t"'\\])+|["']/g;

function unquoted(item: string): string {
  return item.replace(/"([^"]*)"|'([^']*)'|\\(.)|["']/g, (_, double, single, plain) => {
    const text = double ?? single ?? plain;
    if (text === undefined) throw new Error("unmatched quote. Use -0, or -d '\\n'.");
    return text;
  });
}

/** The items, line by line. */
async function readItems(
  call: Call,
  options: Options,
  takesWholeLines: boolean,
): Promise<string[][]> {
  const delimiter = options.has("0") ? "\0" : options.get("d");
  if (delimiter !== undefined) call.delimiter = unescaped(delimiter, "printf");
  if (call.delimiter.length !== 1) throw new Error("the delimiter must be one character");
  const lines = await call.allLines(options.get("a") ?? "-");
  if (delimiter !== undefined) return lines.map((line) => [line]);
  const itemsOf = (line: string) =>
    takesWholeLines ? [line.replace(/^[ \t]+/, "")].filter(Boolean) : (line.match(ITEM) ?? []);
  return lines.map((line) => itemsOf(line).map(unquoted)).filter((items) => items.length > 0);
}

const groupsOf = <T>(items: T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );

export const xargs: Tool = async (call) => {
  const options = readOptions(call.args, XARGS, { inOrder: true });
  const words = options.operands.length > 0 ? options.operands : ["echo"];
  const mark = options.get("I") ?? (options.has("i") ? options.get("i") || "{}" : undefined);
  const lines = await readItems(call, options, mark !== undefined);
  const [perLines, perItems] = [options.count("L"), options.count("n")];
  if (perLines === 0 || perItems === 0) throw new Error("the count must be at least 1");
  const items = lines.flat();
  const groups = perLines
    ? groupsOf(lines, perLines).map((group) => group.flat())
    : groupsOf(items, perItems ?? (items.length || 1));
  if (groups.length === 0 && !options.has("r")) groups.push([]);
  const commands =
    mark === undefined
      ? groups.map((group) => [...words, ...group])
      : items.map((item) => words.map((word) => word.replaceAll(mark, () => item)));

  commands.reverse();
  async function work(): Promise<void> {
    for (let command = commands.pop(); command && call.status < 124; command = commands.pop()) {
      call.process.check();
      if (options.has("t")) call.process.complain(command.join(" "));
      const process = call.process.fork();
      if (!options.has("a")) process.streams.set(0, process.open("/dev/null"));
      const status = await call.spawn(command, process);
      if (status !== 0)
        call.status = status === 255 ? 124 : status > 128 ? 125 : status > 125 ? status : 123;
    }
  }
  await Promise.all(Array.from({ length: Math.min((options.count("P") ?? 1) || 64, 64) }, work));
};

export const env: Tool = async (call) => {
  call.failure = 125;
  const options = readOptions(call.args, "i|ignore-environment u|unset= S", { inOrder: true });
  const variables = options.has("i") ? {} : { ...call.env };
  for (const name of options.all("u")) delete variables[name];
  const words = options.operands;
  while (words[0]?.includes("=")) {
    const [name = "", value = ""] = words.shift()?.split(/=(.*)/s) ?? [];
    variables[name] = value;
  }
  if (words.length > 0) call.status = await call.spawn(words, undefined, variables);
  else await call.printLines(Object.entries(variables).map((entry) => entry.join("=")));
};

export const printenv: Tool = (call) => {
  const names = readOptions(call.args, "").operands;
  if (names.length === 0) return env(call);
  const found = names.filter((name) => Object.hasOwn(call.env, name));
  call.status = Number(found.length < names.length);
  return call.printLines(found.map((name) => `${call.env[name]}`));
};

function readDuration(text: string): number {
  const [, count, unit = ""] = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(text) ?? [];
  if (!count) throw new Error(`invalid time interval '${text}'`);
  return Number(count) * 1000 * ({ m: 60, h: 3600, d: 86_400 }[unit] ?? 1);
}

export const timeout: Tool = async (call) => {
  call.failure = 125;
  const [duration = "", ...words] = operandsOf(
    readOptions(call.args, "k|kill-after= foreground", { inOrder: true }),
    2,
  );
  const process = call.process.fork();
  const deadline = performance.now() + (readDuration(duration) || Infinity);
  if (deadline < (process.deadline ?? Infinity)) process.deadline = deadline;
  const status = await call.spawn(words, process);
  call.status = status !== 0 && performance.now() >= deadline ? 124 : status;
};

export const sleep: Tool = async (call) => {
  const { process } = call;
  const ms = operandsOf(readOptions(call.args, ""), 1).reduce(
    (sum, text) => sum + readDuration(text),
    0,
  );
  const end = Math.min(performance.now() + ms, process.deadline ?? Infinity);
  while (performance.now() < end) await process.limits.sleep(end - performance.now());
  process.check();
};

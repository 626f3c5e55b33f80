import { Buffer } from "buffer/";
import { type Command, defineCommand, type ResolvedCommandContext } from "just-bash/browser";
import path from "path-browserify";
import { NODE_VERSION } from "../system-calls";
import type { Process } from "../worker/execute";
import { takeLiveFlag } from "./live-output";
import type { Machine } from "./machine";
import { findTestFiles } from "./test-files";
import { Transcript } from "./transcript";

const USAGE =
  "This node takes FILE [args], -e CODE, -p CODE, --test [paths], --version, or code on stdin.";
/** Options that change nothing here. */
const HARMLESS =
  /^--(no-|experimental-|trace-|enable-source-maps|input-type|max-old-space-size|test-(reporter|concurrency|timeout|force-exit))/;
const BAD_OPTION = 9;

type Program = Pick<Process, "file" | "code" | "echo" | "argv">;

export function nodeCommand({ run, spawn }: Machine): Command {
  return defineCommand("node", async (given, context) => {
    const { live, args } = takeLiveFlag(given);
    const transcript = new Transcript(run, live);
    const { cwd, exportedEnv: env = {}, signal } = context;
    // Read only on demand, as that takes it from the commands that follow.
    const read = () => new Uint8Array(Buffer.from(String(context.stdin), "latin1"));
    const start = (program: Program) =>
      spawn({ ...program, cwd, env, signal, read, write: transcript.write });
    return transcript.result(await node(args, { context, transcript, start, read }));
  });
}

interface Invocation {
  context: ResolvedCommandContext;
  transcript: Transcript;
  start(program: Program): Promise<number>;
  read(): Uint8Array;
}

async function node(args: string[], invocation: Invocation): Promise<number> {
  const { context, transcript, start, read } = invocation;
  const [first = "-", ...rest] = args;
  const [, option, attached] = /^(--[^=]+)=(.*)$/s.exec(first) ?? [first, first];

  if (HARMLESS.test(first)) return node(afterOption(args), invocation);
  if (first === "--") return node(rest, invocation);
  if (first === "--test") return runTests(rest, invocation);
  if (first === "-") return start({ code: new TextDecoder().decode(read()), argv: args });
  if (!first.startsWith("-")) return start({ file: path.resolve(context.cwd, first), argv: args });
  if (first === "-v" || first === "--version") {
    transcript.write("stdout", `v${NODE_VERSION}\n`);
    return 0;
  }
  const echo = /^(-p|-pe|--print)$/.test(`${option}`) ? "always" : undefined;
  const [code, ...argv] = attached === undefined ? rest : [attached, ...rest];
  if ((echo || option === "-e" || option === "--eval") && code !== undefined) {
    return start({ code, echo, argv: argv[0] === "--" ? argv.slice(1) : argv });
  }
  transcript.write("stderr", `node: bad option: ${first}. ${USAGE}\n`);
  return BAD_OPTION;
}

function afterOption(args: string[]): string[] {
  return args.slice(
    /^--(input-type|test-(reporter|concurrency|timeout))$/.test(`${args[0]}`) ? 2 : 1,
  );
}

/** `node:test` runs a file's tests and prints their summary, so each file is simply run. */
async function runTests(
  args: string[],
  { context, transcript, start }: Invocation,
): Promise<number> {
  const targets: string[] = [];
  for (let rest = args; rest[0] !== undefined; rest = afterOption(rest)) {
    if (!rest[0].startsWith("-")) targets.push(rest[0]);
    else if (!HARMLESS.test(rest[0])) {
      transcript.write("stderr", `node: bad option: ${rest[0]}. ${USAGE}\n`);
      return BAD_OPTION;
    }
  }
  const files = await findTestFiles(context.fs, context.cwd, targets);
  if (files.length === 0) {
    transcript.write("stdout", "No test files found. Name them *.test.js, or put them in test/.\n");
  }
  const failed: string[] = [];
  for (const file of files) {
    const name = path.relative(context.cwd, file);
    if (files.length > 1) transcript.write("stdout", `# ${name}\n`);
    if ((await start({ file, argv: [file] })) !== 0) failed.push(name);
  }
  if (files.length > 1) {
    const failures = failed.length > 0 ? `: ${failed.join(", ")}` : "";
    transcript.write(
      "stdout",
      `# ${files.length} test files, ${failed.length} failed${failures}\n`,
    );
  }
  return failed.length > 0 ? 1 : 0;
}

import { Buffer } from "buffer/";
import { type Command, defineCommand, type ResolvedCommandContext } from "just-bash/browser";
import path from "path-browserify";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { NODE_VERSION } from "../system-calls";
import type { Process } from "../worker/execute";
import { takeLiveFlag } from "./live-output";
import type { Machine } from "./machine";
import { findTestFiles } from "./test-files";
import { readOperand } from "./tool";
import { Transcript } from "./transcript";

const USAGE =
  "This node takes FILE [args], -e CODE, -p CODE, --check FILE, --test [paths], --version, or code on stdin.";
/** Options that change nothing here. */
const HARMLESS =
  /^--(no-|experimental-|trace-|enable-source-maps|input-type|max-old-space-size|test-(reporter|concurrency|timeout|force-exit))/;
const LOADER = /^(-r|--require|--import|--(experimental-)?loader)(=|$)/;
/** TypeScript runs without these. */
const TYPESCRIPT_LOADER = /^(tsx|ts-node)(\/|$)/;
const BAD_OPTION = 9;

type Program = Pick<Process, "file" | "code" | "echo" | "argv">;

export function nodeCommand({ run, spawn, syntaxErrorIn }: Machine): Command {
  return defineCommand("node", async (given, context) => {
    const { live, args } = takeLiveFlag(given);
    const transcript = new Transcript(run, live);
    const { cwd, exportedEnv: env = {}, signal } = context;
    // Read only on demand, as that takes it from the commands that follow.
    const read = () => new Uint8Array(Buffer.from(String(context.stdin), "latin1"));
    const start = (program: Program) =>
      spawn({ ...program, cwd, env, signal, read, write: transcript.write });
    return transcript.result(await node(args, { context, transcript, start, read, syntaxErrorIn }));
  });
}

interface Invocation {
  context: ResolvedCommandContext;
  transcript: Transcript;
  syntaxErrorIn: Machine["syntaxErrorIn"];
  start(program: Program): Promise<number>;
  read(): Uint8Array;
}

async function node(args: string[], invocation: Invocation): Promise<number> {
  const { context, transcript, start, read } = invocation;
  const [first = "-", ...rest] = args;
  const [, option, attached] = /^(--[^=]+)=(.*)$/s.exec(first) ?? [first, first];

  if (isHarmless(args)) return node(afterOption(args), invocation);
  if (first === "--") return node(rest, invocation);
  if (first === "--test") return runTests(rest, invocation);
  if (first === "-c" || first === "--check") return check(rest[0] ?? "-", invocation);
  if (first === "-") return start({ code: new TextDecoder().decode(read()), argv: args });
  if (!first.startsWith("-")) return runFile(path.resolve(context.cwd, first), args, invocation);
  if (first === "-v" || first === "--version") {
    transcript.write("stdout", `v${NODE_VERSION}\n`);
    return 0;
  }
  const echo = /^(-p|-pe|--print)$/.test(`${option}`) ? "always" : undefined;
  const [code, ...argv] = attached === undefined ? rest : [attached, ...rest];
  if ((echo || option === "-e" || option === "--eval") && code !== undefined) {
    return start({ code, echo, argv: argv[0] === "--" ? argv.slice(1) : argv });
  }
  return refuse(first, transcript);
}

async function runFile(
  file: string,
  argv: string[],
  { start, transcript }: Invocation,
): Promise<number> {
  if (`${file}/`.startsWith(`${WORKSPACE_ROOT}/`)) return start({ file, argv });
  // Not thrown, as just-bash would hide the paths.
  transcript.write(
    "stderr",
    `node: cannot see ${file}. It sees only ${WORKSPACE_ROOT}, not /tmp, so put the file there.\n`,
  );
  return 1;
}

function refuse(option: string, transcript: Transcript): number {
  let advice = USAGE;
  if (LOADER.test(option)) advice = "Import the module at the top of the file.";
  if (/^--test-(name|skip)-pattern/.test(option))
    advice = "Name one file, or mark tests with test.only or test.skip.";
  transcript.write("stderr", `node: bad option: ${option}. ${advice}\n`);
  return BAD_OPTION;
}

function isHarmless([option = "", next = ""]: string[]): boolean {
  return LOADER.test(option)
    ? TYPESCRIPT_LOADER.test(option.split("=")[1] ?? next)
    : HARMLESS.test(option);
}

async function check(
  name: string,
  { context, transcript, syntaxErrorIn }: Invocation,
): Promise<number> {
  const text = (await readOperand(context, name)).toString();
  const report = syntaxErrorIn(path.resolve(context.cwd, name), text);
  if (report) transcript.write("stderr", report);
  return report ? 1 : 0;
}

function afterOption(args: string[]): string[] {
  const [option = ""] = args;
  const takesValue =
    LOADER.test(option) || /^--(input-type|test-(reporter|concurrency|timeout))$/.test(option);
  return args.slice(takesValue && !option.includes("=") ? 2 : 1);
}

/** `node:test` runs a file's tests and prints their summary, so each file is simply run. */
async function runTests(args: string[], invocation: Invocation): Promise<number> {
  const { context, transcript } = invocation;
  const targets: string[] = [];
  for (let rest = args; rest[0] !== undefined; rest = afterOption(rest)) {
    if (!rest[0].startsWith("-")) targets.push(rest[0]);
    else if (!isHarmless(rest)) return refuse(rest[0], transcript);
  }
  const files = await findTestFiles(context.fs, context.cwd, targets);
  if (files.length === 0) {
    transcript.write("stdout", "No test files found. Name them *.test.js, or put them in test/.\n");
  }
  const failed: string[] = [];
  for (const file of files) {
    const name = path.relative(context.cwd, file);
    if (files.length > 1) transcript.write("stdout", `# ${name}\n`);
    if ((await runFile(file, [file], invocation)) !== 0) failed.push(name);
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

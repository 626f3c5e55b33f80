import path from "path-browserify";
import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import { NODE_VERSION } from "../../system-calls";
import type { Process } from "../../worker/execute";
import { encode } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { Jump, StatusError } from "../system/endings";
import { isInside } from "../system/files";
import { findTestFiles } from "./test-files";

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

export const node: Tool = async (call) => {
  call.status = await run(call.args, call);
};

async function start(program: Program, { process, env, files, caller }: Call): Promise<number> {
  const { deadline } = process;
  // The guest cannot wait for input. What it does not read stays for the commands that follow.
  const input = process.input();
  await input.fetch();
  const stop = new AbortController();
  const timer =
    deadline && setTimeout(() => stop.abort(), Math.ceil(deadline - performance.now()) + 1);
  let ending: Jump | undefined;
  /** The engine passes on only errors. */
  function guarded<T>(act: () => T): T {
    try {
      return act();
    } catch (error) {
      if (!(error instanceof Jump)) throw error;
      ending = error;
      stop.abort();
      throw new Error("EPIPE: broken pipe");
    }
  }
  const status = await caller.machine.spawn({
    ...program,
    cwd: files.cwd,
    env,
    signal: deadline ? stop.signal : undefined,
    read: () => guarded(() => new Uint8Array(input.take())),
    write(stream, data) {
      if (ending) return;
      // The guest's bytes are a view of its memory.
      const bytes = typeof data === "string" ? encode(data.toWellFormed()) : new Uint8Array(data);
      guarded(() => process.output(stream === "stdout" ? 1 : 2).write(bytes));
    },
  });
  clearTimeout(timer);
  if (ending) throw ending;
  return status;
}

async function run(args: string[], call: Call): Promise<number> {
  const [first = "-", ...rest] = args;
  const [, option, attached] = /^(--[^=]+)=(.*)$/s.exec(first) ?? [first, first];

  if (isHarmless(args)) return run(afterOption(args), call);
  if (first === "--") return run(rest, call);
  if (first === "--test") return runTests(rest, call);
  if (first === "-c" || first === "--check") return check(rest[0] ?? "-", call);
  if (first === "-") return start({ code: await call.text(), argv: args }, call);
  if (!first.startsWith("-")) return runFile(call.files.resolve(first), args, call);
  if (first === "-v" || first === "--version") {
    await call.print(`v${NODE_VERSION}\n`);
    return 0;
  }
  const echo = /^(-p|-pe|--print)$/.test(`${option}`) ? "always" : undefined;
  const [code, ...argv] = attached === undefined ? rest : [attached, ...rest];
  if ((echo || option === "-e" || option === "--eval") && code !== undefined) {
    return start({ code, echo, argv: argv[0] === "--" ? argv.slice(1) : argv }, call);
  }
  return refuse(first);
}

function runFile(file: string, argv: string[], call: Call): Promise<number> {
  if (isInside(file, WORKSPACE_ROOT)) return start({ file, argv }, call);
  throw new Error(
    `cannot see ${file}. It sees only ${WORKSPACE_ROOT}, not /tmp, so put the file there.`,
  );
}

function refuse(option: string): never {
  let advice = USAGE;
  if (LOADER.test(option)) advice = "Import the module at the top of the file.";
  if (/^--test-(name|skip)-pattern/.test(option))
    advice = "Name one file, or mark tests with test.only or test.skip.";
  throw new StatusError(`bad option: ${option}. ${advice}`, BAD_OPTION);
}

function isHarmless([option = "", next = ""]: string[]): boolean {
  return LOADER.test(option)
    ? TYPESCRIPT_LOADER.test(option.split("=")[1] ?? next)
    : HARMLESS.test(option);
}

async function check(name: string, call: Call): Promise<number> {
  const report = call.caller.machine.syntaxErrorIn(call.files.resolve(name), await call.text(name));
  if (report) await call.print(report, call.process.output(2));
  return report ? 1 : 0;
}

function afterOption(args: string[]): string[] {
  const [option = ""] = args;
  const takesValue =
    LOADER.test(option) || /^--(input-type|test-(reporter|concurrency|timeout))$/.test(option);
  return args.slice(takesValue && !option.includes("=") ? 2 : 1);
}

/** `node:test` runs a file's tests and prints their summary, so each file is simply run. */
async function runTests(args: string[], call: Call): Promise<number> {
  const targets: string[] = [];
  for (let rest = args; rest[0] !== undefined; rest = afterOption(rest)) {
    if (!rest[0].startsWith("-")) targets.push(rest[0]);
    else if (!isHarmless(rest)) return refuse(rest[0]);
  }
  const files = findTestFiles(call.files, targets);
  if (files.length === 0) {
    await call.print("No test files found. Name them *.test.js, or put them in test/.\n");
  }
  const failed: string[] = [];
  for (const file of files) {
    const name = path.relative(call.files.cwd, file);
    if (files.length > 1) await call.print(`# ${name}\n`);
    if ((await runFile(file, [file], call)) !== 0) failed.push(name);
  }
  if (files.length > 1) {
    const failures = failed.length > 0 ? `: ${failed.join(", ")}` : "";
    await call.print(`# ${files.length} test files, ${failed.length} failed${failures}\n`);
  }
  return failed.length > 0 ? 1 : 0;
}

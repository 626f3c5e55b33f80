import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import { NODE_VERSION } from "../../system-calls";
import type { Call, Tool } from "../system/call";
import { StatusError } from "../system/endings";
import { isInside } from "../system/files";
import { type Program, start } from "./start-node";
import { runTestFiles } from "./test-files";
import { testToolAt } from "./test-runners";
import { inPlaceOfNativeCompiler } from "./typescript";

const USAGE =
  "This node takes FILE [args], -e CODE, -p CODE, --check FILE, --test [paths], --version, or code on stdin.";
/** Options that change nothing here. */
const HARMLESS =
  /^--(no-|experimental-|trace-|enable-source-maps|input-type|max-old-space-size|test-(reporter|concurrency|timeout|force-exit))/;
/** Tests run without these, which is said. */
const NOT_HONOURED = /^--(test-timeout|experimental-test-coverage)\b/;
const FILTER = /^--test-(name|skip)-pattern(=|$)/;
const LOADER = /^(-r|--require|--import|--(experimental-)?loader)(=|$)/;
/** TypeScript runs without these. */
const TYPESCRIPT_LOADER = /^(tsx|ts-node)(\/|$)/;
const BAD_OPTION = 9;

export const node: Tool = async (call) => {
  const ofNode = call.args.includes("--test") ? call.args : call.args.slice(0, 1);
  for (const option of ofNode.filter((each) => NOT_HONOURED.test(each)))
    call.process.complain(`node: ${option} is not honoured here.`);
  call.status = await run(call.args, call);
};

async function run(args: string[], call: Call, execArgv: string[] = []): Promise<number> {
  const [first = "-", ...rest] = args;
  const [, option, attached] = /^(--[^=]+)=(.*)$/s.exec(first) ?? [first, first];

  if (isHarmless(args)) return run(afterOption(args), call, execArgv);
  if (FILTER.test(first)) return run(afterOption(args), call, [...execArgv, withValue(args)]);
  if (first === "--") return run(rest, call, execArgv);
  if (first === "--test") return runTests(rest, call, execArgv);
  if (first === "-c" || first === "--check") return check(rest[0] ?? "-", call);
  if (first === "-") return start({ code: await call.text(), argv: args }, call);
  const tool = testToolAt(first);
  if (tool) return call.spawn([tool, ...rest]);
  const compiler = inPlaceOfNativeCompiler(call.files.resolve(first), call);
  if (compiler) return call.spawn([...compiler, ...rest]);
  if (!first.startsWith("-"))
    return runFile(call.files.resolve(first), { argv: args, execArgv }, call);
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

function runFile(file: string, program: Program, call: Call): Promise<number> {
  if (isInside(file, WORKSPACE_ROOT)) return start({ ...program, file }, call);
  throw new Error(
    `cannot see ${file}. It sees only ${WORKSPACE_ROOT}, not /tmp, so put the file there.`,
  );
}

function refuse(option: string): never {
  let advice = USAGE;
  if (LOADER.test(option)) advice = "Import the module at the top of the file.";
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
    LOADER.test(option) ||
    /^--(input-type|test-(reporter|concurrency|timeout|(name|skip)-pattern))$/.test(option);
  return args.slice(takesValue && !option.includes("=") ? 2 : 1);
}

/** Each file is a process, which prints its tests and tells its counts and failures. */
async function runTests(args: string[], call: Call, execArgv: string[]): Promise<number> {
  const targets: string[] = [];
  for (let rest = args; rest[0] !== undefined; rest = afterOption(rest)) {
    if (!rest[0].startsWith("-")) targets.push(rest[0]);
    else if (FILTER.test(rest[0])) execArgv.push(withValue(rest));
    else if (!isHarmless(rest)) return refuse(rest[0]);
  }
  return runTestFiles(call, targets, (file, onMessage) =>
    runFile(file, { argv: [file], execArgv, onMessage }, call),
  );
}

const withValue = ([option = "", next]: string[]) =>
  option.includes("=") ? option : `${option}=${next ?? ""}`;

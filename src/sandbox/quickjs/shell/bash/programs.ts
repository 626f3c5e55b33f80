// Finds and starts what a command names: a builtin, a tool, a script or another shell.
import { decode } from "../system/bytes";
import { Call, type Caller, type Tool } from "../system/call";
import { Jump, StatusError } from "../system/endings";
import { NO_FILE } from "../system/files";
import { testToolAt } from "../tools/test-runners";
import { readSetOptions } from "./builtins/options";
import { runText, runToEnd } from "./scripts";
import { Shell } from "./shell";

export const SHELLS = ["bash", "sh"];
const SYSTEM_FOLDER = /^(\/usr)?(\/local)?\/bin\//;

/** The builtins that a tool such as xargs can run. */
export const ALSO_PROGRAMS = /^(printf|test|\[|which)$/;

export async function invoke(shell: Shell, words: string[]): Promise<number> {
  const builtin = shell.system.builtins.get(words[0] ?? "");
  if (builtin) return runCall(shell, words, (call) => builtin(call, shell));
  try {
    return await runProgram(shell, words);
  } catch (error) {
    // A tool is a process of its own, so its shell outlives it. echo and printf are Bash's.
    const isOwn = /^(echo|printf)$/.test(words[0] ?? "");
    if (error instanceof Jump && error.kind === "signal" && !isOwn) return error.value;
    throw error;
  }
}

export async function runCall(shell: Shell, [name = "", ...args]: string[], tool: Tool) {
  const call = new Call(name, args, shell.process, callerOf(shell));
  try {
    await tool(call);
  } catch (error) {
    call.fail(error);
  }
  return call.status;
}

function callerOf(shell: Shell): Caller {
  return {
    machine: shell.system.machine,
    environment: () => shell.variables.scalars(true),
    spawn(words, process, env) {
      const child = childOf(shell, process, env);
      if (!("PWD" in env)) child.variables.unset("PWD");
      const run = ALSO_PROGRAMS.test(words[0] ?? "") ? invoke : runProgram;
      return runToEnd(child, () => run(child, words));
    },
  };
}

function childOf(shell: Shell, ...start: [Call["process"], Call["env"]]): Shell {
  const child = Shell.start(shell.system, ...start);
  child.depth = shell.depth;
  child.functions = new Map([...shell.functions].filter(([, { isExported }]) => isExported));
  return child;
}

/** The path of the program that a name stands for. */
export function findProgram(
  { system, variables, process }: Shell,
  name: string,
): string | undefined {
  const bare = name.replace(SYSTEM_FOLDER, "");
  const isTool = system.tools.has(bare) || SHELLS.includes(bare);
  if (name.includes("/")) return isTool || process.files.isFile(name) ? name : undefined;
  for (const folder of variables.get("PATH")?.split(":") ?? []) {
    if (isTool && SYSTEM_FOLDER.test(`${folder}/`)) break;
    if (process.files.isFile(`${folder || "."}/${name}`)) return `${folder || "."}/${name}`;
  }
  return isTool ? `/usr/bin/${name}` : undefined;
}

async function runProgram(shell: Shell, [name = "", ...args]: string[]): Promise<number> {
  const { files } = shell.process;
  const found = findProgram(shell, name);
  const ours = testToolAt(found ?? name);
  const path = ours ? `/usr/bin/${ours}` : found;
  if (path === undefined) {
    const isFolder = name.includes("/") && files.isFolder(name);
    const reason = isFolder ? "Is a directory" : name.includes("/") ? NO_FILE : "command not found";
    shell.process.complain(`bash: ${name}: ${reason}`);
    return isFolder ? 126 : 127;
  }
  if (SYSTEM_FOLDER.test(path)) {
    const bare = path.replace(SYSTEM_FOLDER, "");
    const tool = shell.system.tools.get(bare) ?? ((call) => startShell(call, shell));
    return runCall(shell, [bare, ...args], tool);
  }
  const [, line = "bash"] = /^#!\s*(.*)/.exec(decode(files.read(path).subarray(0, 256))) ?? [];
  return shell.nested(() => runProgram(shell, [...line.trim().split(/\s+/), path, ...args]));
}

async function startShell(call: Call, parent: Shell): Promise<void> {
  const shell = childOf(parent, call.process.fork(), call.env);
  const { own, operands = [] } = readSetOptions(shell, call.args, "clns");
  const [first, ...rest] = operands;
  let text: string;
  if (own.includes("c")) {
    if (first === undefined) throw new StatusError("-c needs a command", 2);
    [text, shell.name = call.name, ...shell.args] = [first, ...rest];
  } else if (first === undefined || own.includes("s")) {
    [text, shell.args] = [await call.text(), operands];
  } else {
    call.failure = 127;
    [text, shell.name, shell.args] = [await call.text(first), first, rest];
    shell.variables.setArray("BASH_SOURCE", [first]);
  }
  if (own.includes("n")) shell.options.add("noexec");
  call.status = await runToEnd(shell, () => runText(shell, text));
}

// A command's name, arguments and assignments, up to the point where something is run.
import type { Assignment, Command } from "unbash";
import { Jump } from "../system/endings";
import { quoteIfNeeded } from "../text/escapes";
import { assign, expandAssignment, type Setting } from "./assignments";
import { declare } from "./builtins/declare";
import { runCall } from "./programs";
import { redirected } from "./redirects";
import type { Shell, ShellFunction } from "./shell";
import { expandWords } from "./words";

type RunBody = (body: ShellFunction["body"]) => Promise<number>;

export async function runSimple(shell: Shell, node: Command, runBody: RunBody): Promise<number> {
  shell.substitutionStatus = 0;
  const words: string[] = [];
  /** The arguments of `declare` and its like that are assignments, by their place. */
  const settings = new Map<number, Setting>();
  for (const arg of node.name ? [node.name, ...node.args] : node.args) {
    if (arg.type === "Word") for (const word of await expandWords(shell, [arg])) words.push(word);
    else {
      const setting = await expandAssignment(shell, arg);
      settings.set(words.length - 1, setting);
      words.push(typeof setting.value === "string" ? `${arg.name}=${setting.value}` : arg.text);
    }
  }
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const [name] = words;
  if (name === undefined) {
    await assignAll(shell, assignments, false);
    return redirected(shell, node.redirects, async () => shell.substitutionStatus);
  }

  function act(): Promise<number> {
    trace(shell, words.map(quoteIfNeeded).join(" "));
    const found = shell.functions.get(name ?? "");
    function start(): Promise<number> {
      if (found) return callFunction(shell, found, words, runBody);
      if (settings.size === 0 || !DECLARES.test(name ?? ""))
        return shell.system.invoke(shell, words);
      return runCall(shell, words, (call) => declare(call, shell, settings));
    }
    return redirected(shell, node.redirects, start, name === "exec");
  }
  const status = await (assignments.length === 0
    ? act()
    : shell.variables.scoped(false, () => assignAll(shell, assignments, true).then(act)));
  shell.variables.set("_", words.at(-1) ?? "");
  return status;
}

const DECLARES = /^(declare|typeset|local|export|readonly)$/;

async function assignAll(shell: Shell, assignments: Assignment[], forOneCommand: boolean) {
  const { variables } = shell;
  for (const node of assignments) {
    const setting = await expandAssignment(shell, node);
    const { name, value } = setting;
    trace(
      shell,
      typeof value === "string" ? `${name}=${value && quoteIfNeeded(value)}` : node.text,
    );
    if (forOneCommand) {
      const before = variables.get(name) ?? "";
      variables.makeLocal(name, true);
      variables.set(name, before);
      variables.declare(name).flags = "x";
    }
    assign(shell, setting);
  }
}

function trace(shell: Shell, text: string): void {
  if (shell.options.has("xtrace")) shell.process.complain(`+ ${text}`);
}

async function callFunction(shell: Shell, found: ShellFunction, words: string[], runBody: RunBody) {
  const { args, source, loops, variables } = shell;
  const callers = variables.entries("FUNCNAME").map(([, name]) => name);
  const lines = [`${shell.line}`, ...variables.entries("BASH_LINENO").map(([, line]) => line)];
  Object.assign(shell, { args: words.slice(1), source: found.source, loops: 0 });
  try {
    return await variables.scoped(true, () => {
      variables.makeLocal("FUNCNAME");
      variables.setArray("FUNCNAME", [words[0] ?? "", ...callers]);
      variables.makeLocal("BASH_LINENO");
      variables.setArray("BASH_LINENO", lines);
      return shell.nested(() => runBody(found.body));
    });
  } catch (error) {
    if (error instanceof Jump && error.kind === "return") return error.value;
    throw error;
  } finally {
    Object.assign(shell, { args, source, loops });
  }
}

// A bundle of its own. It shares no class or state with the worker that imports it.
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { ShellState } from "../../sandbox";
import type { Stream } from "../protocol";
import type { ChildCommand } from "../worker/child";
import { builtins } from "./bash/builtins";
import { evaluate } from "./bash/evaluate";
import { ALSO_PROGRAMS, findProgram, invoke } from "./bash/programs";
import { runText, runToEnd } from "./bash/scripts";
import { Shell } from "./bash/shell";
import type { Machine } from "./machine";
import { Disk, Files } from "./system/files";
import { Limits } from "./system/limits";
import { Process } from "./system/process";
import { Input, type Output } from "./system/streams";
import { tools } from "./tools";

const DEFAULTS = { HOME: WORKSPACE_ROOT, PATH: "/usr/bin:/bin" };

function startShell(machine: Machine, process: Process, env: ShellState["env"]): Shell {
  const system = { machine, tools, builtins, evaluate, invoke, running: 0 };
  return Shell.start(system, process, { ...DEFAULTS, ...env });
}

export async function runShell(
  command: string,
  state: ShellState | undefined,
  machine: Machine,
): Promise<{ exitCode: number; shell: ShellState }> {
  const { run } = machine;
  const limits = new Limits(run);
  const root = new Files(new Disk(run, limits), WORKSPACE_ROOT);
  const terminal = (stream: Stream): Output => ({ write: (bytes) => run.print(stream, bytes) });
  const nothing = Object.assign(new Input(limits), { isAbsent: true });
  const streams = [nothing, terminal("stdout"), terminal("stderr")];
  const files = state && root.isFolder(state.cwd) ? root.in(state.cwd) : root;
  const process = new Process(limits, files, new Map(streams.entries()));

  // `$?` travels from one command to the next among the variables.
  const { "?": status = "0", ...given } = state?.env ?? {};
  const shell = startShell(machine, process, given);
  shell.status = Number(status);
  const exitCode = await runToEnd(shell, () => runText(shell, command));

  const { IFS, OPTIND, PWD, SECONDS, _, ...env } = shell.variables.scalars(false);
  if (exitCode !== 0) env["?"] = `${exitCode}`;
  return { exitCode, shell: { cwd: process.files.cwd, env } };
}

/** Runs a program for `child_process`. Gives nothing if it or its folder does not exist. */
export async function runChild(command: ChildCommand, machine: Machine) {
  const { words, cwd, env, deadline, signal, read, write } = command;
  const limits = new Limits(machine.run, signal);
  const files = new Files(new Disk(machine.run, limits), cwd);
  let wasRead = false;
  const input = new Input(limits, async () => {
    wasRead = true;
    return read?.();
  });
  input.isAbsent = !read;
  const output = (stream: Stream): Output => ({ write: (bytes) => write(stream, bytes) });
  const streams = new Map([input, output("stdout"), output("stderr")].entries());
  const shell = startShell(machine, new Process(limits, files, streams, deadline), env);

  const [name = ""] = words;
  if (!files.isFolder(".") || !(findProgram(shell, name) || ALSO_PROGRAMS.test(name))) return;
  command.onStart();
  const exitCode = await runToEnd(shell, () => invoke(shell, words));
  if (wasRead) command.unread?.(await input.all());
  return exitCode;
}

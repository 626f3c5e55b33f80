// A bundle of its own. It shares no class or state with the worker that imports it.
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { ShellState } from "../../sandbox";
import type { Stream } from "../protocol";
import { builtins } from "./bash/builtins";
import { evaluate } from "./bash/evaluate";
import { invoke } from "./bash/programs";
import { runText, runToEnd } from "./bash/scripts";
import { Shell } from "./bash/shell";
import type { Machine } from "./machine";
import { Disk, Files } from "./system/files";
import { Limits } from "./system/limits";
import { Process } from "./system/process";
import { Input, type Output } from "./system/streams";
import { tools } from "./tools";

const DEFAULTS = { HOME: WORKSPACE_ROOT, PATH: "/usr/bin:/bin" };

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
  const system = { machine, tools, builtins, evaluate, invoke, running: 0 };
  const shell = Shell.start(system, process, { ...DEFAULTS, ...given });
  shell.status = Number(status);
  const exitCode = await runToEnd(shell, () => runText(shell, command));

  const { IFS, OPTIND, PWD, SECONDS, _, ...env } = shell.variables.scalars(false);
  if (exitCode !== 0) env["?"] = `${exitCode}`;
  return { exitCode, shell: { cwd: process.files.cwd, env } };
}

// A bundle of its own. It shares no class or state with the worker that imports it.
import { Bash, type CommandName, getCommandNames } from "just-bash/browser";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { ShellState } from "../../sandbox";
import { absentCommands } from "./absent";
import { withAdvice } from "./advice";
import { awkCommand } from "./awk";
import { cmpCommand } from "./cmp";
import { odCommand, xxdCommand } from "./dumps";
import { mountFiles } from "./file-system";
import { headCommand, xargsCommand } from "./flags";
import { keepStatus, restoreStatus } from "./last-status";
import { excessOf, executionLimits, watchVariables } from "./limits";
import { liveOutput } from "./live-output";
import { longRanges } from "./long-ranges";
import type { Machine, RunScript } from "./machine";
import { compgenCommands, envCommand, yesCommand } from "./mends";
import { nodeCommand } from "./node";
import { npmCommand } from "./npm";
import { sedCommand } from "./sed";

/** These need zlib or a DOM. */
const UNUSABLE = ["gzip", "gunzip", "zcat", "html-to-markdown"];
/** What the shell sets for itself, and so is not carried to the next command. */
const OWN_VARIABLE = /^(IFS|OPTIND|PWD|SHELLOPTS|BASHOPTS|OSTYPE|MACHTYPE|HOSTTYPE|HOSTNAME|_)$/;

export async function runShell(
  command: string,
  state: ShellState | undefined,
  machine: Machine,
): Promise<{ exitCode: number; shell: ShellState }> {
  const { run } = machine;
  const outOfMemory = (): void => {
    run.exceed("memory");
    // The page may take seconds to end a busy worker.
    throw new Error("out of memory");
  };
  const { limits } = run.job;
  const fs = mountFiles(run);
  const commands = getCommandNames().filter((name) => !UNUSABLE.includes(name)) as CommandName[];

  const runScript: RunScript = async (script, { cwd, env, live, depth, ...options }) => {
    const bash = new Bash({
      fs,
      cwd,
      env: { HOME: WORKSPACE_ROOT, ...env },
      commands,
      customCommands: [
        nodeCommand(machine),
        npmCommand(machine, runScript, depth),
        envCommand,
        sedCommand,
        awkCommand(limits.memoryBytes, outOfMemory),
        odCommand,
        xxdCommand,
        cmpCommand,
        headCommand,
        xargsCommand,
        yesCommand(limits.outputBytes),
        ...absentCommands,
      ],
      executionLimits: executionLimits(limits),
      // It patches Node's globals, and has nothing to patch here.
      defenseInDepth: false,
    });
    bash.registerTransformPlugin(compgenCommands);
    bash.registerTransformPlugin(longRanges);
    if (live) bash.registerTransformPlugin(liveOutput());
    // `cd -` looks for OLDPWD only here.
    const result = await bash.exec(script, {
      ...options,
      env,
      stdinKind: "bytes",
      rawScript: true,
    });
    const excess = excessOf(result);
    if (excess) run.exceed(excess);
    return { ...result, stderr: withAdvice(result.stderr) };
  };

  const isFolder = (path: string) =>
    fs.stat(path).then(
      ({ isDirectory }) => isDirectory,
      () => false,
    );
  const cwd = state && (await isFolder(state.cwd)) ? state.cwd : WORKSPACE_ROOT;
  const { script, env: given } = restoreStatus(command, state?.env);
  const start = { cwd, env: given };
  const stopWatching = watchVariables(limits.memoryBytes, outOfMemory);
  try {
    const { stdout, stderr, exitCode, env } = await runScript(script, {
      ...start,
      live: true,
      depth: 0,
    });
    run.print("stdout", stdout);
    run.print("stderr", stderr);
    const variables = Object.entries(env).filter(
      ([name]) => /^[a-z_]\w*$/i.test(name) && !OWN_VARIABLE.test(name),
    );
    const kept = keepStatus(Object.fromEntries(variables), exitCode);
    return { exitCode, shell: { cwd: env.PWD ?? cwd, env: kept } };
  } catch (error) {
    // A redirect that cannot be written ends the script this way.
    run.print("stderr", `bash: ${error instanceof Error ? error.message : error}\n`);
    return { exitCode: 1, shell: { cwd, env: keepStatus(given, 1) } };
  } finally {
    stopWatching();
  }
}

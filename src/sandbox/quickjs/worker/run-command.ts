import { messageOf } from "../../../base/failure";
import { Queue } from "../../../base/queue";
import { loadBundle } from "../load-bundle";
import type { CommandTask, Ending } from "../protocol";
import type { Machine } from "../shell/machine";
import type * as Shell from "../shell/main";
import type { ChildCommand, RunChild } from "./child";
import { loadSqlite } from "./databases";
import { execute } from "./execute";
import type { Run } from "./run";
import { readDifference } from "./start-heap";
import { syntaxErrorIn } from "./syntax-check";

/** How deep `node` may run inside `node`. Each has a memory of its own. */
const MAX_DEPTH = 4;

const loadShell = ({ job }: Run) => loadBundle<typeof Shell>(job.urls.shell, "The shell");

/** `xargs -P` starts several processes at once, and they take `turns`. */
function machineOf(run: Run, turns: Queue, depth: number, child?: ChildCommand): Machine {
  const { signal: stop, deadline } = child ?? {};
  return {
    run,
    sqlite: () => loadSqlite(run),
    syntaxErrorIn: (file, text) => syntaxErrorIn(run.tree, file, text),
    prepare: (code, modules) =>
      turns.run(async () => {
        const { engine } = await execute(run, { code, modules, argv: [], env: {}, cwd: run.cwd });
        return engine && readDifference(engine.memory);
      }),
    spawn: (process) =>
      turns.run(async () => {
        if (stop?.aborted) return 143;
        const signal = stop ? AbortSignal.any([stop, process.signal ?? stop]) : process.signal;
        const runChild = depth < MAX_DEPTH ? childRunner(run, depth + 1) : undefined;
        return (await execute(run, { ...process, signal, deadline, runChild })).exitCode;
      }),
  };
}

/** Runs the commands that one process starts. */
export function childRunner(run: Run, depth = 1): RunChild {
  const turns = new Queue();
  return async (command, isAwaited) => {
    // One that its parent stands still for cannot wait for another, which may need that parent.
    const machine = machineOf(run, isAwaited ? new Queue() : turns, depth, command);
    return (await loadShell(run)).runChild(command, machine);
  };
}

export async function runCommand(
  run: Run,
  { command, shell: state }: CommandTask,
): Promise<Ending> {
  let shell: typeof Shell;
  try {
    shell = await loadShell(run);
  } catch (error) {
    run.print("stderr", `${messageOf(error)}\n`);
    return { exitCode: 126, shell: state };
  }
  return shell.runShell(command, state, machineOf(run, new Queue(), 0));
}

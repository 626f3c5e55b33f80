import { Clock } from "../clock";
import { checkFiles, FileTree } from "../file-tree";
import { createSandbox as createQuickJs } from "../quickjs/quickjs-sandbox";
import { RunQueue, type Turn } from "../run-queue";
import type { Limits, RunResult, Sandbox, SandboxOptions, Work } from "../sandbox";
import { stoppedResult } from "../stops";
import { Notebook } from "./notebook";
import { runProgram } from "./run-program";

export { runProgram };

/** Code runs in Python. A command runs in QuickJS's shell, which has `python` among its programs. */
export function createSandbox(limits: Required<Limits>, options: SandboxOptions): Sandbox {
  const clock = new Clock();
  // The true copy of the files is here, so ending an interpreter undoes its run.
  const tree = new FileTree();
  const notebook = new Notebook(tree, limits, clock, options);
  let shell: Sandbox | undefined;
  /** What the shell's own copy lacks. */
  const lacks = {
    files: new Map<string, string | Uint8Array | null>(),
    folders: new Map<string, boolean>(),
  };

  function tellShell({ files = {}, folders = [] }: Pick<Work, "files" | "folders">): void {
    for (const [path, data] of Object.entries(files)) lacks.files.set(path, data);
    for (const [path, exists] of folders) lacks.folders.set(path, exists);
  }

  async function runCommand(work: Work, turn: Turn): Promise<RunResult> {
    shell ??= await createQuickJs(limits, {
      host: options.host,
      packages: options.packages,
      runPython: (program, context) => runProgram(program, limits, context),
    });
    const given = { files: Object.fromEntries(lacks.files), folders: [...lacks.folders] };
    lacks.files.clear();
    lacks.folders.clear();
    turn.onStart();
    const result = await shell.run({ ...work, ...given }, turn);
    tree.receive(checkFiles(result.files), result.folders);
    return result;
  }

  const queue = new RunQueue(limits, async (work, incoming, turn) => {
    tree.receive(incoming, work.folders);
    tellShell({ files: Object.fromEntries(incoming), folders: work.folders });
    if (turn.signal.aborted) return stoppedResult("abort", limits);
    if ("command" in work) return runCommand(work, turn);
    const result = await notebook.run(work, turn);
    tellShell(result);
    return result;
  });

  return {
    run: (work, options) => queue.run(work, options),
    pauseClock() {
      const resumes = [clock.pause(), shell?.pauseClock?.()];
      return () => {
        for (const resume of resumes) resume?.();
      };
    },
    async delete() {
      await queue.close();
      notebook.close();
      await shell?.delete();
    },
  };
}

import { Failure } from "../../base/failure";
import { checkFileSize, type FileChanges, toBytes } from "../../workspace/files";
import { filePath } from "../../workspace/paths";
import { Clock } from "../clock";
import type { HostFunctions, Limits, RunOptions, RunResult, Sandbox, Work } from "../sandbox";
import { stoppedResult } from "../stops";
import { type Change, FileTree } from "./file-tree";
import { send, shellUrl } from "./start-worker";
import { supervise } from "./supervise";
import { borrow, giveBack, release, warmUp } from "./worker-pool";

export async function createSandbox(
  limits: Required<Limits>,
  host: HostFunctions,
): Promise<Sandbox> {
  await warmUp();
  const id = Symbol();
  const clock = new Clock();
  const deletion = new AbortController();
  // The true copy of the files is here, so ending a worker undoes its run and loses nothing else.
  let tree = new FileTree();
  let queue: Promise<unknown> = Promise.resolve();

  async function run(work: Work, options: RunOptions = {}): Promise<RunResult> {
    if (deletion.signal.aborted) throw new Failure("sandbox_deleted", "The sandbox was deleted.");
    const incoming = checkFiles(work.files ?? {});
    const signal = AbortSignal.any([deletion.signal, options.signal ?? deletion.signal]);

    return new Promise((resolve, reject) => {
      // Until the code starts there is nothing to stop, so an abort need not wait for its turn.
      const giveUp = () => resolve(stoppedResult("abort", limits));
      const stopWaiting = () => signal.removeEventListener("abort", giveUp);
      if (signal.aborted) giveUp();
      else signal.addEventListener("abort", giveUp);

      const takeTurn = async (): Promise<RunResult> => {
        for (const [path, content] of incoming) if (content === null) tree.prune(path);
        for (const [path, content] of incoming) if (content !== null) tree.set(path, content);
        if (signal.aborted) return stoppedResult("abort", limits);
        return runInWorker(work, { ...options, signal }, stopWaiting);
      };
      queue = queue.then(takeTurn).then(resolve, reject).finally(stopWaiting);
    });
  }

  async function runInWorker(
    work: Work,
    options: RunOptions,
    onStart: () => void,
  ): Promise<RunResult> {
    const loan = await borrow(id);
    if (options.signal?.aborted) {
      giveBack(loan);
      return stoppedResult("abort", limits);
    }
    onStart();
    const { worker } = loan;
    const task =
      "code" in work
        ? { code: work.code }
        : { command: work.command, shell: work.shell, shellUrl: shellUrl() };
    send(worker, {
      type: "run",
      job: { task, limits, hostNames: Object.keys(host) },
      changes: loan.owner === id ? tree.takeChanges() : tree.takeEverything(),
    });
    const { result, done } = await supervise(worker, { ...options, limits, host, clock });
    if ("code" in work) result.fresh = loan.heapBytes === 0;
    if (!done) return result;

    if (done.shell) result.shell = done.shell;
    result.files = toFileChanges(done.changes, tree);
    tree.follow(done.changes);
    giveBack({ worker, owner: id, heapBytes: done.heapBytes });
    return result;
  }

  return {
    run,
    pauseClock: () => clock.pause(),
    async delete() {
      deletion.abort();
      await queue;
      release(id);
      tree = new FileTree();
    },
  };
}

function checkFiles(files: FileChanges): Change[] {
  return Object.entries(files).map(([path, data]) => {
    const bytes = data === null ? null : toBytes(data);
    checkFileSize(path, bytes?.length ?? 0);
    return [filePath(path), bytes];
  });
}

/** A workspace has no folders of its own, so one shows only when it replaces a file. */
function toFileChanges(changes: Change[], before: FileTree): FileChanges {
  // Unlike assignment, `fromEntries` keeps a file named `__proto__`.
  return Object.fromEntries(
    changes.flatMap(([path, content]): [string, Uint8Array | null][] => {
      if (content instanceof Uint8Array) return [[path, toBytes(content)]];
      return before.get(path) instanceof Uint8Array ? [[path, null]] : [];
    }),
  );
}

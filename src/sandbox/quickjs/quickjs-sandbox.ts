import { Failure } from "../../base/failure";
import { pacer } from "../../base/pace";
import type { Mount } from "../../packages/pack";
import { checkFileSize, type FileChanges, MEGABYTE, toBytes } from "../../workspace/files";
import { filePath } from "../../workspace/paths";
import { Clock } from "../clock";
import type { Limits, RunOptions, RunResult, Sandbox, SandboxOptions, Work } from "../sandbox";
import { stoppedResult } from "../stops";
import { type Change, FileTree, packed } from "./file-tree";
import { type Ask, restoreHeap, saveHeap } from "./heaps";
import { ProjectPackages } from "./project-packages";
import type { Job } from "./protocol";
import { partUrls, send } from "./start-worker";
import { type Outcome, supervise } from "./supervise";
import { borrow, endRun, giveBack, type Loan, release, warmUp } from "./worker-pool";

/** Saving and restoring variables does not count against a run, and has a limit of its own. */
const HEAP_TIME_MS = 60_000;

/** A sandbox with no more than this moves to another worker in less time than one takes to start. */
const MOVABLE = { heapBytes: 24 * MEGABYTE, fileBytes: 16 * MEGABYTE, files: 5000 };

export async function createSandbox(
  limits: Required<Limits>,
  { host = {}, images, packages }: SandboxOptions,
): Promise<Sandbox> {
  await warmUp();
  const id = Symbol();
  const clock = new Clock();
  const deletion = new AbortController();
  // The true copy of the files is here, so ending a worker undoes its run and loses nothing else.
  let tree = new FileTree();
  const projects = new ProjectPackages(packages);
  let mounts: readonly Mount[] = [];
  let queue: Promise<unknown> = Promise.resolve();

  async function run(work: Work, options: RunOptions = {}): Promise<RunResult> {
    if (deletion.signal.aborted) throw new Failure("sandbox_deleted", "The sandbox was deleted.");
    const pace = pacer();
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
        projects.notice(incoming);
        mounts = await projects.mountsIn(tree);
        // Large files were just copied, and are copied again for the worker.
        await pace();
        if (signal.aborted) return stoppedResult("abort", limits);
        return runInWorker(work, { ...options, signal }, stopWaiting).finally(() => endRun(id));
      };
      queue = queue.then(takeTurn).then(resolve, reject).finally(stopWaiting);
    });
  }

  async function runInWorker(
    work: Work,
    options: RunOptions,
    onStart: () => void,
  ): Promise<RunResult> {
    const { signal } = options;
    let loan = await borrow(id);
    if (images && "code" in work && loan.image !== work.image) {
      const kept = await restoreHeap(loan, work.image, images, asker(loan, signal));
      if (!kept) loan = await borrow(id);
    }
    if (signal?.aborted) {
      giveBack(loan);
      return stoppedResult("abort", limits);
    }
    onStart();
    const task =
      "code" in work ? { code: work.code } : { command: work.command, shell: work.shell };
    const fresh = loan.heapBytes === 0;
    const { result, done } = await carryOut(loan, { task, limits }, options);
    if ("code" in work) result.fresh = fresh;
    if (!done) return result;

    if (done.shell) result.shell = done.shell;
    result.files = toFileChanges(done.changes, tree);
    tree.follow(done.changes);
    projects.notice(done.changes);
    if (done.heapBytes === 0) Object.assign(loan, { image: undefined, isStored: false });
    else if ("code" in work && work.transient) loan.isStored = false;
    else if (images && "code" in work) {
      result.image = crypto.randomUUID();
      if (!(await saveHeap(loan, result.image, images, asker(loan, deletion.signal))))
        return result;
    }
    const { files, bytes } = tree.size;
    loan.isMovable =
      (loan.heapBytes === 0 || (loan.isStored && loan.heapBytes <= MOVABLE.heapBytes)) &&
      files <= MOVABLE.files &&
      bytes <= MOVABLE.fileBytes;
    giveBack(loan);
    return result;
  }

  /** Keeps the loan up to date with what its worker holds. */
  async function carryOut(
    loan: Loan,
    job: Pick<Job, "task" | "limits">,
    options: RunOptions,
  ): Promise<Outcome> {
    const { changes, buffers } = packed(
      loan.owner === id ? tree.takeChanges() : tree.takeEverything(),
    );
    const given = {
      hostNames: Object.keys(host),
      keepsHeaps: Boolean(images),
      urls: partUrls(),
    };
    const newMounts = loan.mounts === mounts ? {} : { mounts };
    send(loan.worker, { type: "run", job: { ...job, ...given }, changes, ...newMounts }, buffers);
    // So that a rule for the shell also holds for what it can send to a registry.
    const installer = "command" in job.task ? packages : undefined;
    const outcome = await supervise(loan.worker, {
      ...options,
      limits: job.limits,
      host,
      clock,
      packages: installer,
    });
    Object.assign(loan, { owner: id, mounts, heapBytes: outcome.done?.heapBytes ?? 0 });
    return outcome;
  }

  function asker(loan: Loan, signal?: AbortSignal): Ask {
    return async (task) => {
      const job = { task, limits: { ...limits, timeMs: HEAP_TIME_MS } };
      return (await carryOut(loan, job, { signal })).done;
    };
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

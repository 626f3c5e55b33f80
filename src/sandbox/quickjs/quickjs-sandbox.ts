import { pacer } from "../../base/pace";
import type { Mount } from "../../packages/pack";
import { MEGABYTE } from "../../workspace/files";
import { Clock } from "../clock";
import { FileTree, packed, reportOf } from "../file-tree";
import { RunQueue, type Turn } from "../run-queue";
import type { Limits, RunOptions, RunResult, Sandbox, SandboxOptions, Work } from "../sandbox";
import { stoppedResult } from "../stops";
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
  { host = {}, images, packages, runPython }: SandboxOptions,
): Promise<Sandbox> {
  await warmUp();
  const id = Symbol();
  const clock = new Clock();
  let pace = pacer();
  // The true copy of the files is here, so ending a worker undoes its run and loses nothing else.
  let tree = new FileTree();
  const projects = new ProjectPackages(packages);
  let mounts: readonly Mount[] = [];

  const queue = new RunQueue(limits, async (work, incoming, turn) => {
    tree.receive(incoming, work.folders);
    projects.notice(incoming);
    mounts = await projects.mountsIn(tree);
    // Large files were just copied, and are copied again for the worker.
    await pace();
    if (turn.signal.aborted) return stoppedResult("abort", limits);
    return runInWorker(work, turn).finally(() => endRun(id));
  });

  async function runInWorker(work: Work, { onStart, ...options }: Turn): Promise<RunResult> {
    const { signal } = options;
    let loan = await borrow(id);
    if (images && "code" in work && loan.image !== work.image) {
      const kept = await restoreHeap(loan, work.image, images, asker(loan, signal));
      if (!kept) loan = await borrow(id);
    }
    if (signal.aborted) {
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
    Object.assign(result, reportOf(done.changes, tree));
    const pictures = done.pictures?.filter((path) => result.files[path]);
    if (pictures?.length) result.pictures = pictures;
    tree.follow(done.changes);
    projects.notice(done.changes);
    if (done.heapBytes === 0) Object.assign(loan, { image: undefined, isStored: false });
    else if ("code" in work && work.transient) loan.isStored = false;
    else if (images && "code" in work) {
      result.image = crypto.randomUUID();
      if (!(await saveHeap(loan, result.image, images, asker(loan, queue.closed)))) return result;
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
      hasPython: Boolean(runPython),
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
      runPython: runPython && ((request, context) => runPython(request, { ...context, packages })),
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
    run(work, options) {
      pace = pacer();
      return queue.run(work, options);
    },
    pauseClock: () => clock.pause(),
    async delete() {
      await queue.close();
      release(id);
      tree = new FileTree();
    },
  };
}

import { untilAborted } from "../base/abort";
import { Failure } from "../base/failure";
import type { Hash } from "../log/events";
import type { RunOptions, RunResult, Sandbox, SandboxProvider, Work } from "../sandbox/sandbox";
import { type FileChanges, toBytes } from "../workspace/files";
import { hashOf } from "../workspace/objects";
import { filePath } from "../workspace/paths";
import { Snapshot } from "../workspace/snapshot";

export interface Run extends RunOptions {
  provider: SandboxProvider;
  work: Work;
  files: Snapshot;
  host?: { names: string[]; call(name: string, input: unknown): Promise<unknown> };
  signal: AbortSignal;
}

/** How long a stopped sandbox may take to say so, before it is abandoned. */
const STOP_GRACE_MS = 1000;

interface Started {
  provider: SandboxProvider;
  sandbox: Promise<Sandbox>;
  /** It holds these files, and on top of them what its last run changed. */
  sent: Snapshot;
  changed: Map<string, Hash | undefined>;
}

/** A conversation's sandbox: started on first use, sent only differences, and replaced if it dies. */
export class ConversationSandbox {
  #started: Started | undefined;
  #running: { run: Run; sandbox: Sandbox } | undefined;

  async run(run: Run): Promise<RunResult> {
    const { provider, signal, onOutput } = run;
    if (this.#started?.provider !== provider) this.discard();
    this.#started ??= this.#start(run);
    const started = this.#started;

    const abandon = new AbortController();
    const onStop = (): void => void setTimeout(() => abandon.abort(signal.reason), STOP_GRACE_MS);
    signal.addEventListener("abort", onStop);
    try {
      const [sandbox, files] = await untilAborted(
        Promise.all([started.sandbox, missingFrom(started, run.files)]),
        signal,
      );
      this.#running = { run, sandbox };
      const result = await untilAborted(
        sandbox.run({ ...run.work, files }, { signal, onOutput }),
        abandon.signal,
      );
      started.sent = run.files;
      started.changed = await hashesOf(result.files);
      return result;
    } catch (error) {
      this.discard();
      throw error;
    } finally {
      this.#running = undefined;
      signal.removeEventListener("abort", onStop);
    }
  }

  /** A person's time to decide does not count against the run that waits for it. */
  pauseClock(): () => void {
    return this.#running?.sandbox.pauseClock?.() ?? (() => {});
  }

  discard(): void {
    // One that cannot be deleted is already dead, which is all that is wanted here.
    this.#started?.sandbox.then((sandbox) => sandbox.delete()).catch(() => {});
    this.#started = undefined;
  }

  #start({ provider, host: given, files }: Run): Started {
    const callHost = async (name: string, input: unknown): Promise<unknown> => {
      if (this.#running?.run.host) return this.#running.run.host.call(name, input);
      throw new Failure("no_run", "Host tools can be called only while a run is in progress.");
    };
    const host = Object.fromEntries(
      (given?.names ?? []).map((name) => [name, (input: unknown) => callHost(name, input)]),
    );
    return {
      provider,
      sandbox: provider.create({ host }),
      sent: new Snapshot(files.readObject),
      changed: new Map(),
    };
  }
}

async function missingFrom({ sent, changed }: Started, files: Snapshot): Promise<FileChanges> {
  const wanted = new Map((await sent.diff(files)).map(({ path, after }) => [path, after?.hash]));
  for (const [path, held] of changed) {
    const hash = (await files.stat(path))?.hash;
    if (hash === held) wanted.delete(path);
    else wanted.set(path, hash);
  }
  const entries = [...wanted].map(async ([path, hash]) => [
    path,
    hash ? await files.readObject(hash) : null,
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

async function hashesOf(changes: FileChanges): Promise<Map<string, Hash | undefined>> {
  const hashes = new Map<string, Hash | undefined>();
  for (const [path, data] of Object.entries(changes)) {
    hashes.set(filePath(path), data === null ? undefined : await hashOf(toBytes(data)));
  }
  return hashes;
}

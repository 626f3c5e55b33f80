import { Failure } from "../base/failure";
import type { Task } from "../base/pace";
import { Queue } from "../base/queue";
import type { Hash, Origin, Sender } from "../log/events";
import { requestOfSavedOutput } from "../log/saved-output";
import { threadOf } from "../log/thread";
import type { Journal } from "../loop/journal";
import type { TurnFiles } from "../loop/turn-context";
import type { Packages } from "../packages/packages";
import type { Storage, WriterRequest } from "../storage/storage";
import type { FileChanges } from "../workspace/files";
import { isImagePath } from "../workspace/images";
import { type Conflict, rebase } from "../workspace/merge";
import { filePath } from "../workspace/paths";
import { type Changes, type Edit, Snapshot } from "../workspace/snapshot";
import { asImported } from "../workspace/transfer/as-imported";
import { clashes, type Incoming, type Skipped } from "../workspace/transfer/incoming";
import { storeIncoming } from "../workspace/transfer/store-incoming";
import type { Files, ReadableFiles } from "./api";
import { checkArchive, checkContent, checkedPoint } from "./checks";
import { tryAgain } from "./other-writers";

/** `background` changes are what a job or an interactive terminal wrote. */
type Source = Origin & Sender & { background?: true; attaching?: true };
type Wanted = Changes | ((files: Snapshot) => Promise<Changes>);

/** Makes a change here, or through the conversation's writer, or in a fork. */
type Route = (
  here: () => Promise<void>,
  request: () => Promise<WriterRequest | undefined>,
  inFork: (files: ConversationFiles) => Promise<void>,
) => Promise<void>;

export class ConversationFiles implements Files, TurnFiles {
  readonly #journal: Journal;
  readonly #storage: Storage;
  readonly #edits = new Queue();

  constructor(
    journal: Journal,
    storage: Storage,
    readonly packages: Packages,
    private readonly route: Route = (here) => here(),
  ) {
    this.#journal = journal;
    this.#storage = storage;
  }

  list(): Promise<string[]> {
    return readable(this.saved).list();
  }

  read(path: string): Promise<Uint8Array> {
    return this.saved.read(path);
  }

  readText(path: string): Promise<string> {
    return readable(this.saved).readText(path);
  }

  asOf(seq: number): ReadableFiles {
    return readable(this.after(checkedPoint(seq, this.#journal.events)));
  }

  async write(path: string, data: string | Uint8Array): Promise<void> {
    checkContent(path, data);
    await this.change({ [path]: data });
  }

  async remove(path: string): Promise<void> {
    await this.change(async (files) => (await files.require(path)) && { [path]: null });
  }

  async importZip(
    archive: Uint8Array,
    { encoding }: { encoding?: string } = {},
  ): Promise<{ skipped: Skipped[]; note?: string }> {
    checkArchive(archive);
    const { listZip } = await import("../workspace/transfer/read-zip");
    const { files, guessedNames, ...listing } = await listZip(archive, {}, encoding);
    const skipped = [...listing.skipped, ...(await this.import(files, {}, listing.skipped))];
    if (encoding || !guessedNames) return { skipped };
    const note = `Some names are not UTF-8, and were read as code page 437, such as ${JSON.stringify(guessedNames[0])}. If that is wrong, import it with an encoding such as "shift_jis".`;
    return { skipped, note };
  }

  async exportZip(task?: Task): Promise<Uint8Array> {
    const { writeZip } = await import("../workspace/transfer/write-zip");
    return writeZip(this.saved, task);
  }

  /** Everything that differs from the files as they were brought in. */
  async exportPatch(task?: Task): Promise<string> {
    const { gitPatch } = await import("../workspace/transfer/git-patch");
    return gitPatch(
      await asImported(threadOf(this.#journal.events), this.at(undefined)),
      this.saved,
      task,
    );
  }

  /**
   * Stores the files first and logs them last, so a cancelled import changes nothing.
   * `leftOut` is what the project has besides, which git must not take for deleted.
   * `beside` is the rest of a project whose repository comes in alone.
   */
  import(
    incoming: readonly Incoming[],
    task: Task = {},
    leftOut: readonly Skipped[] = [],
    beside: readonly Incoming[] = [],
  ): Promise<Skipped[]> {
    return this.#storage.pauseCollection(async () => {
      const { overRepositories, storeProject } = await import("../workspace/transfer/repositories");
      const { entries, skipped } = await storeProject(
        incoming,
        leftOut,
        (part) => storeIncoming(part, this.#storage, task),
        beside,
      );
      await this.change(
        async (files) => {
          const existing = (await files.listAll()).map(({ path }) => path);
          for (const clash of await clashes([...entries.keys()], existing)) {
            entries.delete(clash.path);
            skipped.push(clash);
          }
          task.signal?.throwIfAborted();
          return overRepositories(files, entries);
        },
        { imported: true },
      );
      return skipped;
    });
  }

  /** Logs changes made to an older state of the files. In a conflict they win, unless `background`. */
  async merge(
    changes: FileChanges,
    base: (latest: Snapshot) => Promise<Snapshot>,
    source: Source = {},
  ): Promise<Conflict[]> {
    let conflicts: Conflict[] = [];
    await this.change(async (latest) => {
      const merge = await rebase(
        changes,
        await base(latest),
        latest,
        source.background ? "current" : "changes",
      );
      conflicts = merge.conflicts;
      return merge.files;
    }, source);
    return conflicts;
  }

  get saved(): Snapshot {
    return this.at(this.#journal.savedState.snapshot);
  }

  get latest(): Snapshot {
    return this.at(this.#journal.state.snapshot);
  }

  at(hash: Hash | undefined): Snapshot {
    return new Snapshot(this.#journal.readObject, hash);
  }

  /** As they were just after event `seq`. */
  after(seq: number): Snapshot {
    return this.at(this.#journal.stateAt(seq).snapshot);
  }

  /** Brings back all the files of an earlier point, or just `path`. The messages stay. */
  restore({ at, name = "" }: { at: number; name?: string }, path?: string): Promise<void> {
    const earlier = this.after(at);
    const changes = async (latest: Snapshot): Promise<Changes> =>
      path === undefined ? latest.changesTo(earlier) : { [path]: await earlier.require(path) };
    return this.goingBack(at, () => this.change(changes, { restored: name }), path);
  }

  /** Runs `work` that needs an earlier point's files, or just `path`. Throws if they were dropped. */
  goingBack<T>(seq: number, work: () => Promise<T>, path?: string): Promise<T> {
    return this.#storage.pauseCollection(async () => {
      await this.checkStored(seq, path);
      return work();
    });
  }

  /** The check of `goingBack`, for a caller that pauses collection itself. */
  async checkStored(seq: number, path?: string): Promise<void> {
    const needed = new Map<Hash, string>();
    for (const { path: each, after } of await this.saved.diffAll(this.after(seq)))
      if (after && (path === undefined || each === filePath(path))) needed.set(after.hash, each);
    const [dropped] = await this.#storage.missingObjects([...needed.keys()]);
    if (!dropped) return;
    const message = `The old versions of this conversation's files were dropped, and that point needs one of ${JSON.stringify(needed.get(dropped))}. Nothing was changed.`;
    throw new Failure("dropped", message);
  }

  /** Adds files for the next message. The model is shown those that are images. */
  attach(files: Wanted): Promise<void> {
    return this.change(files, { imported: true, attaching: true });
  }

  /** Logs a change that the user made, or has the writer do so. All or nothing. */
  change(changes: Wanted, source: Source = {}): Promise<void> {
    const request = async (): Promise<WriterRequest | undefined> => {
      const base = this.saved;
      const { change, objects, ...rest } = await editOf(base, changes, source);
      if (objects) await this.#storage.putObjects(objects);
      return change && { type: "edit", base: base.hash, snapshot: change.snapshot, source: rest };
    };
    return this.route(
      () => this.#log(changes, source),
      request,
      (fork) => fork.change(changes, source),
    );
  }

  /** A follower's edit holds only if the files that it touches are still as the follower saw them. */
  takeEdit({ base, snapshot, source }: Extract<WriterRequest, { type: "edit" }>, sender: Sender) {
    const changes = async (latest: Snapshot): Promise<Changes> => {
      const differences = await this.at(base).diffAll(this.at(snapshot));
      const hashes = differences.flatMap(({ after }) => after?.hash ?? []);
      const touched = new Set((await this.at(base).diffAll(latest)).map(({ path }) => path));
      const isStale = differences.some(({ path }) => touched.has(path));
      if (isStale || (await this.#storage.missingObjects(hashes)).length > 0) throw tryAgain();
      return Object.fromEntries(differences.map(({ path, after }) => [path, after ?? null]));
    };
    return this.#log(changes, { ...source, ...sender });
  }

  #log(changes: Wanted, source: Source): Promise<void> {
    return this.#journal.write(() =>
      this.exclusively(async (files) => {
        const { change, objects, background, ...origin } = await editOf(files, changes, source);
        const event = change && ({ type: "files_changed", ...origin, ...change } as const);
        if (event) this.#journal.append(background ? "code" : "user", event, objects);
      }),
    );
  }

  exclusively<T>(work: (files: Snapshot) => Promise<T>): Promise<T> {
    return this.#edits.run(() => work(this.latest));
  }

  async savedOutput(path: string): Promise<string | undefined> {
    const request = requestOfSavedOutput(path);
    if (request === undefined) return undefined;
    const result = this.#journal.events.findLast(
      (event) => event.type === "tool_result" && event.request === request,
    );
    if (result?.type !== "tool_result") return undefined;
    if (!result.fullOutput) return result.output;
    return new TextDecoder().decode(await this.#journal.readObject(result.fullOutput));
  }
}

async function editOf(
  files: Snapshot,
  changes: Wanted,
  { attaching, ...source }: Source,
): Promise<Partial<Edit> & Omit<Source, "attaching">> {
  const wanted = typeof changes === "function" ? await changes(files) : changes;
  const pictures = attaching ? Object.keys(wanted).filter(isImagePath).map(filePath) : [];
  const origin = { ...source, ...(attaching && { attached: pictures }) };
  // A merge that took nothing is logged so that the next does not ask again, and an image
  // that was here already so that it is shown again.
  const same = (origin.merged || pictures.length > 0) && files.hash;
  const edit = await files.edit(wanted);
  return { ...origin, ...(edit ?? (same ? { change: { snapshot: same, changes: [] } } : {})) };
}

function readable(snapshot: Snapshot): ReadableFiles {
  return {
    list: async () => (await snapshot.list()).map(({ path }) => path),
    read: (path) => snapshot.read(path),
    readText: async (path) => (await snapshot.readText(path)).replace(/^\uFEFF/, ""),
  };
}

// Keeps a workspace and a folder on disk alike, by merging three ways from what the folder held when
// they last met. That is in the log, so a fork has it too, and a rewind goes back to an earlier one.
import * as z from "zod";
import { Failure, messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import { requirePage } from "../../base/platform";
import type { MergeOptions } from "../../conversation/api";
import { check } from "../../conversation/checks";
import type { BaseConversation } from "../../conversation/conversation";
import { settle } from "../../conversation/merging";
import type { EventOf } from "../../log/events";
import { toBytes } from "../../workspace/files";
import { isGitPath } from "../../workspace/git/paths";
import { hashOf, unlessDropped } from "../../workspace/objects";
import { type Changes, Snapshot } from "../../workspace/snapshot";
import { changesOf, type MergePlan, planMerge } from "../../workspace/three-way";
import { screenHistory } from "../../workspace/transfer/history-secrets";
import type { Skipped } from "../../workspace/transfer/incoming";
import type { FolderSync } from "./api";
import { causeOf, type DiskFile, type DiskListing, listDisk } from "./read-disk";
import { writeDisk } from "./write-disk";

type Link = Pick<EventOf<"folder_synced">, "id" | "name" | "branches" | "agreed" | "write">;
/** Asks the user whether a history that holds these secrets may come in. */
type Agrees = (names: string[]) => Promise<boolean | undefined>;
type Mode = "read" | "readwrite";

/** Held from a file's check to its write. One for all folders, since one may be within another. */
const DISK_LOCK = "fumehood:disk";

/** Not yet in TypeScript's own types. */
interface Guarded {
  queryPermission(options: { mode: Mode }): Promise<PermissionState>;
  requestPermission(options: { mode: Mode }): Promise<PermissionState>;
}

/** "theirs" is the disk. */
export interface FolderPlan extends MergePlan {
  /** The workspace's changes that cannot be written, since the file there was not read. */
  blocked: Skipped[];
  /** The folder has changed since they last met, if only in git's history. */
  hasNews: boolean;
  /** The user has committed, or checked out something else. */
  hasCommits: boolean;
  /** `choices` has the content for each conflict. Gives what was not written or taken in. */
  carryOut(action: "pull" | "write", choices: Changes, task?: Task): Promise<Skipped[]>;
}

export class LinkedFolder {
  constructor(private readonly conversation: BaseConversation) {
    requirePage("folder", "Use fumehood run, with --write.");
  }

  async open(
    handle: FileSystemDirectoryHandle,
    task: Task = {},
    agrees?: Agrees,
  ): Promise<{ skipped: Skipped[] }> {
    check(z.instanceof(FileSystemDirectoryHandle), handle, "The folder");
    const { files, scope, journal } = this.conversation;
    const id = await scope.storage.folders.keep(handle);
    // To start afresh would bring back what either side has removed.
    if (journal.state.folder?.id === id && (await this.#handle())) {
      if (agrees) await this.#offerHistory(handle, task, agrees);
      return { skipped: (await this.sync("pull")).skipped };
    }
    const listing = await listDisk(handle, { ...task, id, tracked: [], withObjects: true });
    const disk = await screened(listing, task, undefined, agrees);
    const present = new Set(await files.list());
    const taken = disk.files.filter(({ path }) => !present.has(path));
    const unread = await files.import(taken, task, disk.skipped);

    // A file that both have, and that differs, is left for the first merge to ask about.
    const base: Changes = {};
    for (const { path, size, hash } of disk.files) {
      if (isGitPath(path) || unread.some((each) => each.path === path)) continue;
      const entry = { hash: await hash(), size };
      if (!present.has(path) || (await files.saved.stat(path))?.hash === entry.hash)
        base[path] = entry;
    }
    const link = {
      id,
      name: handle.name,
      branches: await branchesOf(listing),
      agreed: disk.agreed,
    };
    await this.#log(link, await files.at(undefined).with(base));
    return { skipped: [...disk.skipped, ...unread] };
  }

  /** Call it from a click, since the browser may ask the user. */
  async allow(mode: Mode): Promise<FileSystemDirectoryHandle> {
    const [{ name }, handle] = [this.#last, await this.#handle()];
    if (!handle)
      throw new Failure("no_folder", `This browser does not have ${name}. Open it again.`);
    const guarded = handle as unknown as Guarded;
    const answer =
      (await guarded.queryPermission({ mode })) === "granted"
        ? "granted"
        : await guarded.requestPermission({ mode }).catch(() => "denied");
    if (answer === "granted") return handle;
    const verb = mode === "read" ? "read" : "write to";
    throw new Failure("folder_denied", `The browser was not allowed to ${verb} ${name}.`);
  }

  /** Changes nothing, and holds no lock, so a person can take their time. */
  async plan(task: Task = {}): Promise<FolderPlan> {
    const { files } = this.conversation;
    const [root, last, ours] = [await this.allow("read"), this.#last, files.saved];
    const base = await this.#base();
    const tracked = [...(await base.list()), ...(await ours.list())].map(({ path }) => path);
    const disk = await listDisk(root, { ...task, id: last.id, tracked, withObjects: false });
    const theirs = await asOnDisk(base, disk);
    // So that the result can be read through one side, as with a fork.
    const plan = await planMerge({
      base,
      theirs,
      ours: new Snapshot(theirs.readObject, ours.hash),
    });
    const unwritable = (await base.diff(ours)).filter(({ path }) => causeOf(path, disk.skipped));
    const blocked = unwritable.map(({ path }) => ({
      path,
      reason: `The file there was not read. ${causeOf(path, disk.skipped)?.reason}`,
    }));

    const before = { id: last.id, name: last.name, branches: last.branches, agreed: last.agreed };
    const link = { ...before, branches: await branchesOf(disk) };
    const hasCommits = link.branches !== last.branches;

    const takeIn = async (choices: Changes): Promise<Skipped[]> => {
      await this.#log(before, theirs, async (latest) => {
        if (this.#last.seq !== last.seq)
          throw new Failure("changed_meanwhile", "The folder was synced meanwhile. Try again.");
        return asBytes(await changesOf(plan, choices, latest), theirs);
      });
      if (!hasCommits) return [];
      const leftOut = await this.#takeHistory(root, last.id);
      // Only now, so that a sync that is cut short takes the history next time.
      await this.#log(link, theirs);
      return leftOut;
    };

    const write = async (choices: Changes, task: Task): Promise<Skipped[]> => {
      const result = await plan.ours.with(await changesOf(plan, choices, ours));
      const all = (await theirs.diff(result)).filter(({ path }) => !causeOf(path, disk.skipped));
      const failed = await navigator.locks.request(DISK_LOCK, () =>
        writeDisk(root, all, unwritable, result.readObject, task),
      );
      const unwritten = new Set(failed.map(({ path }) => path));
      const written = all.filter(({ path }) => !unwritten.has(path));
      const now = await theirs.with(
        Object.fromEntries(written.map(({ path, after }) => [path, after ?? null])),
      );
      const outcome = { changed: written.length, failed: [...blocked, ...failed] };
      if (all.length > 0) await this.#log({ ...link, write: outcome }, now);
      return [...blocked, ...failed];
    };

    const carryOut: FolderPlan["carryOut"] = async (action, choices, task = {}) => {
      if (action === "write") await this.allow("readwrite");
      // No other tab gets between the disk's change and its record.
      return this.conversation.journal.write(async () => [
        ...(await takeIn(choices)),
        ...(action === "write" ? await write(choices, task) : []),
      ]);
    };
    const hasNews = hasCommits || theirs.hash !== base.hash;
    return { ...plan, blocked, hasNews, hasCommits, carryOut };
  }

  async sync(action: "pull" | "write", options: MergeOptions = {}): Promise<FolderSync> {
    // While the click still counts.
    if (action === "write") await this.allow("readwrite");
    const plan = await this.plan();
    let skipped: Skipped[] = [];
    const apply = async (choices: Changes): Promise<void> => {
      skipped = await plan.carryOut(action, choices);
    };
    return { conflicts: await settle({ ...plan, apply }, options), skipped };
  }

  get #last(): EventOf<"folder_synced"> {
    const { folder } = this.conversation.journal.state;
    if (folder) return folder;
    throw new Failure("no_folder", "No folder is open in this conversation.");
  }

  /** What the folder held when they last met. */
  #base(): Promise<Snapshot> {
    const { seq, onDisk } = this.#last;
    const differences = onDisk.map(({ path, file }) => [path, file ?? null]);
    return this.conversation.files.after(seq).with(Object.fromEntries(differences));
  }

  /** If the user agrees to a history that was held back, the next sync takes it as news. */
  async #offerHistory(root: FileSystemDirectoryHandle, task: Task, agrees: Agrees): Promise<void> {
    const { id, name, agreed: before } = this.#last;
    const listing = await listDisk(root, { ...task, id, tracked: [], withObjects: true });
    const { agreed } = await screened(listing, task, before, agrees);
    if (agreed === before) return;
    const branches = await branchesOf({ files: [], skipped: [] });
    await this.#log({ id, name, agreed, branches }, await this.#base());
  }

  /** An archive carries no authority. */
  async #handle(): Promise<FileSystemDirectoryHandle | undefined> {
    const { scope, journal } = this.conversation;
    const { importedUpTo = 0 } = (await scope.storage.getConversation(journal.id)) ?? {};
    return this.#last.seq > importedUpTo ? scope.storage.folders.get(this.#last.id) : undefined;
  }

  /** Notes what the disk holds, in one step with any changes that came from it. */
  #log(link: Link, disk: Snapshot, pull?: (latest: Snapshot) => Promise<Changes>): Promise<void> {
    const { journal, files } = this.conversation;
    return journal.write(() =>
      files.exclusively(async (latest) => {
        const changes = (await pull?.(latest)) ?? {};
        const [edit, after] = [await latest.edit(changes), await latest.with(changes)];
        const differences = await after.diff(disk);
        // The next merge starts from these, and the workspace may never have had them.
        const objects = new Map<string, Uint8Array>();
        for (const { after: file } of pull ? differences : []) {
          const bytes = file && (await disk.readObject(file.hash).catch(() => undefined));
          if (file && bytes) objects.set(file.hash, bytes);
        }
        if (edit) journal.append("user", { type: "files_changed", ...edit.change }, edit.objects);
        const onDisk = differences.map(({ path, after }) => ({ path, file: after }));
        journal.appendQuietly("user", { type: "folder_synced", ...link, onDisk }, objects);
      }),
    );
  }

  /** Gives the repositories that could not come in. */
  async #takeHistory(root: FileSystemDirectoryHandle, id: string): Promise<Skipped[]> {
    const { files } = this.conversation;
    const listing = await listDisk(root, { id, tracked: await files.list(), withObjects: true });
    const disk = await screened(listing, {}, this.#last.agreed);
    const { history = [], own = [] } = Object.groupBy(disk.files, ({ path }) =>
      isGitPath(path) ? "history" : "own",
    );
    const unread = await files.import(history, {}, disk.skipped, own);
    return [...disk.held, ...unread].filter(({ path }) => path.endsWith(".git/"));
  }
}

/** Without the repositories that hold secrets, unless the user has agreed to those, or does now. */
async function screened(
  disk: DiskListing,
  task: Task,
  agreed?: string[],
  agrees?: Agrees,
): Promise<DiskListing & { held: Skipped[]; agreed?: string[] }> {
  const { files, held } = await screenHistory(disk.files, task.signal, agreed);
  if (held.names.length === 0 || !(await agrees?.(held.names)))
    return { files, skipped: [...disk.skipped, ...held.skipped], held: held.skipped, agreed };
  const all = [...new Set([...(agreed ?? []), ...held.names])];
  return { files: [...files, ...held.files], skipped: disk.skipped, held: [], agreed: all };
}

/** What is not read is taken to be as it was. A file that cannot be read is added to `skipped`. */
async function asOnDisk(base: Snapshot, { files, skipped }: DiskListing): Promise<Snapshot> {
  const known = new Map((await base.list()).map(({ path, hash }) => [path, hash]));
  const changes = new Map<string, Changes[string]>();
  const unchanged = new Map<string, DiskFile>();
  for (const file of files.filter(({ path }) => !isGitPath(path))) {
    try {
      const hash = await file.hash();
      if (known.get(file.path) === hash) unchanged.set(hash, file);
      else changes.set(file.path, await file.read());
    } catch (error) {
      skipped.push({ path: file.path, reason: messageOf(error) });
    }
    known.delete(file.path);
  }
  for (const path of known.keys()) if (!causeOf(path, skipped)) changes.set(path, null);
  const disk = await base.with(Object.fromEntries(changes));
  // The user must see what a write replaces, even if the stored copy was dropped.
  const read = (hash: string): Promise<Uint8Array> =>
    disk.readObject(hash).catch((error: unknown) => {
      unlessDropped(error);
      return unchanged.get(hash)?.read() ?? Promise.reject(error);
    });
  return new Snapshot(read, disk.hash);
}

/** The disk's versions are not stored yet. */
async function asBytes(changes: Changes, { readObject }: Snapshot): Promise<Changes> {
  const entries = Object.entries(changes).map(async ([path, data]) => [
    path,
    data && typeof data === "object" && "hash" in data ? await readObject(data.hash) : data,
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** It changes when the user commits, or checks out something else. */
async function branchesOf({ files }: DiskListing): Promise<string> {
  const refs = files.filter(({ path }) =>
    /(^|\/)\.git\/(HEAD|packed-refs|refs\/heads\/.+)$/.test(path),
  );
  const lines = await Promise.all(refs.map(async ({ path, hash }) => `${path} ${await hash()}`));
  return hashOf(toBytes(lines.join("\n")));
}

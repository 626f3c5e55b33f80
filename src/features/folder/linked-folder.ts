// Keeps a workspace and a folder on disk alike, by merging three ways from what the folder held when
// they last met. That is in the log, so a fork has it too, and a rewind goes back to an earlier one.
import * as z from "zod";
import { Failure } from "../../base/failure";
import type { Task } from "../../base/pace";
import { requirePage } from "../../base/platform";
import type { MergeOptions } from "../../conversation/api";
import { check } from "../../conversation/checks";
import type { BaseConversation } from "../../conversation/conversation";
import { settle } from "../../conversation/merging";
import type { EventOf } from "../../log/events";
import { toBytes } from "../../workspace/files";
import { isGitPath } from "../../workspace/git/paths";
import { hashOf } from "../../workspace/objects";
import { type Changes, Snapshot } from "../../workspace/snapshot";
import { changesOf, type MergePlan, planMerge } from "../../workspace/three-way";
import type { Skipped } from "../../workspace/transfer/incoming";
import type { FolderSync } from "./api";
import { type DiskListing, listDisk } from "./read-disk";
import { writeDisk } from "./write-disk";

type Link = Pick<EventOf<"folder_synced">, "id" | "name" | "branches">;
type Mode = "read" | "readwrite";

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
  /** `choices` has the content for each conflict. Gives the changes that were not written. */
  carryOut(action: "pull" | "write", choices: Changes, task?: Task): Promise<Skipped[]>;
}

export class LinkedFolder {
  constructor(private readonly conversation: BaseConversation) {
    requirePage("folder", "Use fumehood run, with --write.");
  }

  async open(handle: FileSystemDirectoryHandle, task: Task = {}): Promise<{ skipped: Skipped[] }> {
    check(z.instanceof(FileSystemDirectoryHandle), handle, "The folder");
    const { files, scope } = this.conversation;
    const id = await scope.storage.folders.keep(handle);
    const disk = await listDisk(handle, { ...task, id, tracked: [], withObjects: true });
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
    const link = { id, name: handle.name, branches: await branchesOf(disk) };
    await this.#log(link, await files.at(undefined).with(base));
    return { skipped: [...disk.skipped, ...unread] };
  }

  /** Call it from a click, since the browser may ask the user. */
  async allow(mode: Mode): Promise<FileSystemDirectoryHandle> {
    const { id, name, seq } = this.#last;
    const { scope, journal } = this.conversation;
    const { importedUpTo = 0 } = (await scope.storage.getConversation(journal.id)) ?? {};
    // An archive carries no authority.
    const handle = seq > importedUpTo ? await scope.storage.folders.get(id) : undefined;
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
    const base = await files
      .after(last.seq)
      .with(Object.fromEntries(last.onDisk.map(({ path, file }) => [path, file ?? null])));
    const tracked = [...(await base.list()), ...(await ours.list())].map(({ path }) => path);
    const disk = await listDisk(root, { ...task, id: last.id, tracked, withObjects: false });
    const theirs = await base.with(await changesOnDisk(base, disk));
    // So that the result can be read through one side, as with a fork.
    const plan = await planMerge({
      base,
      theirs,
      ours: new Snapshot(theirs.readObject, ours.hash),
    });
    const blocked = (await base.diff(ours)).flatMap(({ path }) => {
      const cause = causeOf(path, disk.skipped);
      return cause ? { path, reason: `The file there was not read. ${cause.reason}` } : [];
    });

    const link = { id: last.id, name: last.name, branches: await branchesOf(disk) };
    const hasNews = theirs.hash !== base.hash || link.branches !== last.branches;

    const carryOut: FolderPlan["carryOut"] = async (action, choices, task = {}) => {
      if (action === "write") await this.allow("readwrite");
      const changes = await changesOf(plan, choices, ours);
      await this.#log(link, theirs, async (latest) => {
        if (this.#last.seq !== last.seq)
          throw new Failure("changed_meanwhile", "The folder was synced meanwhile. Try again.");
        return asBytes(await changesOf(plan, choices, latest), theirs);
      });
      if (link.branches !== last.branches) await this.#takeHistory(root, last.id);
      if (action === "pull") return [];

      const result = await plan.ours.with(changes);
      const all = (await theirs.diff(result)).filter(({ path }) => !causeOf(path, disk.skipped));
      const failed = await writeDisk(root, all, result.readObject, task);
      const written = all.filter(({ path }) => !failed.some((each) => each.path === path));
      const now = await theirs.with(
        Object.fromEntries(written.map(({ path, after }) => [path, after ?? null])),
      );
      if (written.length > 0) await this.#log(link, now);
      return [...blocked, ...failed];
    };
    return { ...plan, blocked, hasNews, carryOut };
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

  async #takeHistory(root: FileSystemDirectoryHandle, id: string): Promise<void> {
    const tracked = await this.conversation.files.list();
    const disk = await listDisk(root, { id, tracked, withObjects: true });
    const history = disk.files.filter(({ path }) => isGitPath(path));
    await this.conversation.files.import(history, {}, disk.skipped);
  }
}

/** Why a path was not read, if it or a folder above it was skipped. */
const causeOf = (path: string, skipped: readonly Skipped[]): Skipped | undefined =>
  skipped.find(
    (each) => each.path === path || (each.path.endsWith("/") && path.startsWith(each.path)),
  );

/** What was not read is taken to be as it was. */
async function changesOnDisk(base: Snapshot, { files, skipped }: DiskListing): Promise<Changes> {
  const known = new Map((await base.list()).map(({ path, hash }) => [path, hash]));
  const changes = new Map<string, Changes[string]>();
  for (const { path, hash, read } of files) {
    if (!isGitPath(path) && known.get(path) !== (await hash())) changes.set(path, await read());
    known.delete(path);
  }
  for (const path of known.keys()) if (!causeOf(path, skipped)) changes.set(path, null);
  return Object.fromEntries(changes);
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

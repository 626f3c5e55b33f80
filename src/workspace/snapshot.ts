import { Failure } from "../base/failure";
import { pacer } from "../base/pace";
import type { Hash, WorkspaceChange } from "../log/events";
import type { Roots } from "../storage/storage";
import { whyNotText } from "./file-kinds";
import { checkFileSize, type FileChanges, toBytes, toText } from "./files";
import { isGitPath } from "./git/paths";
import { addObject, type NewObjects, type ReadObject } from "./objects";
import { filePath, folderPath } from "./paths";
import { type Contents, type Difference, type FileEntry, fileOf, folderOf, Tree } from "./tree";

export type ListedFile = FileEntry & { path: string };

/** Besides new content, a path can be given a file that is already stored. */
export type Changes = Record<string, FileChanges[string] | FileEntry>;

/** The fields of the event that records an edit, and the objects to save with it. */
export interface Edit {
  change: WorkspaceChange;
  objects: NewObjects;
}

/** The workspace at one moment. It never changes. */
export class Snapshot {
  readonly #tree: Tree;

  constructor(
    readonly readObject: ReadObject,
    readonly hash?: Hash,
  ) {
    this.#tree = new Tree(readObject);
  }

  /** Every file in a folder, at any depth, sorted by path. Git's own data is left out. */
  async list(folder = ""): Promise<ListedFile[]> {
    return shown(await this.listAll(folder));
  }

  /** With git's data, for what copies a workspace. */
  async listAll(folder = ""): Promise<ListedFile[]> {
    const path = folderPath(folder);
    const root = folderOf(await this.#tree.find(this.hash, path));
    const files = await this.#tree.diff(undefined, root, path && `${path}/`);
    return sorted(files).flatMap(({ path, after }) => (after ? { path, ...after } : []));
  }

  async stat(path: string): Promise<FileEntry | undefined> {
    return fileOf(await this.#tree.find(this.hash, filePath(path)));
  }

  /** A file or a folder. */
  async has(path: string): Promise<boolean> {
    return (await this.#tree.find(this.hash, filePath(path))) !== undefined;
  }

  /** Like `stat`, but a missing file is an error. */
  async require(path: string): Promise<FileEntry> {
    const entry = await this.#tree.find(this.hash, filePath(path));
    const file = fileOf(entry);
    if (file) return file;
    const problem = entry ? "is a folder, not a file" : "does not exist";
    throw new Failure("not_found", `${JSON.stringify(path)} ${problem}.`);
  }

  async read(path: string): Promise<Uint8Array> {
    return this.readObject((await this.require(path)).hash);
  }

  /** Exactly the file's text, with any byte-order mark. */
  async readText(path: string): Promise<string> {
    const bytes = await this.read(path);
    const text = toText(bytes);
    if (text !== undefined) return text;
    throw new Failure(
      "not_text",
      `${JSON.stringify(path)} is not UTF-8 text: ${whyNotText(bytes)}`,
    );
  }

  /** Git's own data is left out. */
  async diff(later: Snapshot): Promise<Difference[]> {
    return shown(await this.diffAll(later));
  }

  async diffAll(later: Snapshot): Promise<Difference[]> {
    // Either may be held in memory only.
    const tree = new Tree((hash) => later.readObject(hash).catch(() => this.readObject(hash)));
    return sorted(await tree.diff(this.hash, later.hash));
  }

  /** What makes these files the same as `target`. */
  async changesTo(target: Snapshot): Promise<Changes> {
    const differences = await this.diffAll(target);
    return Object.fromEntries(differences.map(({ path, after }) => [path, after ?? null]));
  }

  /** The same, as bytes. */
  async contentsTo(target: Snapshot): Promise<FileChanges> {
    const entries = (await this.diffAll(target)).map(async ({ path, after }) => [
      path,
      after ? await target.readObject(after.hash) : null,
    ]);
    return Object.fromEntries(await Promise.all(entries));
  }

  /** These files with some changes, held in memory only. */
  async with(changes: Changes): Promise<Snapshot> {
    const edit = await this.edit(changes);
    if (!edit) return this;
    return new Snapshot(
      async (hash) => edit.objects.get(hash)?.slice() ?? this.readObject(hash),
      edit.change.snapshot,
    );
  }

  /** All or nothing. Gives undefined if the files are already as asked. */
  async edit(changes: Changes): Promise<Edit | undefined> {
    const tree = new Tree(this.readObject);
    const edits = new Map<string, FileEntry | null>();
    const pace = pacer();
    for (const [path, data] of Object.entries(changes)) {
      await pace();
      const isContent = typeof data === "string" || ArrayBuffer.isView(data);
      edits.set(filePath(path), isContent ? await addFile(tree.objects, path, data) : data);
    }
    if (edits.size === 0) return undefined;

    const snapshot = await tree.edit(this.hash, edits);
    await pace();
    const differences = sorted(await tree.diff(this.hash, snapshot));
    await pace();
    if (differences.length === 0) return undefined;
    return {
      objects: tree.objects,
      change: {
        snapshot,
        changes: shown(differences).map(({ path, before, after }) =>
          after
            ? { path, change: before ? "modified" : "added", size: after.size }
            : { path, change: "removed" },
        ),
      },
    };
  }
}

async function addFile(
  objects: NewObjects,
  path: string,
  data: string | Uint8Array,
): Promise<FileEntry> {
  checkFileSize(path, data.length);
  const bytes = toBytes(data);
  checkFileSize(path, bytes.length);
  return { hash: await addObject(objects, bytes), size: bytes.length };
}

const shown = <Item extends { path: string }>(items: Item[]): Item[] =>
  items.filter(({ path }) => !isGitPath(path));

function sorted(differences: Difference[]): Difference[] {
  return differences.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export async function contentsOf(read: ReadObject, snapshots: Iterable<Hash>): Promise<Contents> {
  const [tree, found] = [
    new Tree(read),
    { nodes: new Set<Hash>(), files: new Map<Hash, number>() },
  ];
  for (const snapshot of snapshots) await tree.mark(snapshot, found);
  return found;
}

/** Every object that the roots lead to. */
export async function reachable(read: ReadObject, roots: Roots): Promise<Set<Hash>> {
  const { nodes, files } = await contentsOf(read, roots.snapshots);
  return new Set([...nodes, ...files.keys(), ...roots.outputs]);
}

// A workspace is a tree of folders named by their content, as in git. A large folder is split into
// buckets by a hash of each name, so one change rewrites a few small nodes however many files sit
// beside it. The shape depends only on the files: equal workspaces have equal hashes.

import { Failure } from "../base/failure";
import { pacer } from "../base/pace";
import type { Hash } from "../log/events";
import { toBytes } from "./files";
import { addObject, type NewObjects, type ReadObject } from "./objects";

export interface FileEntry {
  hash: Hash;
  size: number;
}

type Entry = FileEntry | { folder: Hash };
type Entries = Map<string, Entry>;
type TreeNode = { entries: [string, Entry][] } | { buckets: (Hash | null)[]; count: number };

/** Keyed by path. `null` removes. */
export type Edits = ReadonlyMap<string, FileEntry | null>;

export interface Difference {
  path: string;
  before?: FileEntry;
  after?: FileEntry;
}

/** Kept apart, since a file may hold the very bytes of a folder's node. */
export interface Contents {
  nodes: Set<Hash>;
  /** With their sizes. */
  files: Map<Hash, number>;
}

export const MAX_ENTRIES = 64;
export const BUCKETS = 16;
const MAX_CACHED_NODES = 4096;
const EMPTY: TreeNode = { entries: [] };

// A hash always names the same node, so every workspace can share this.
const cache = new Map<Hash, TreeNode>();

export class Tree {
  readonly #pace = pacer();

  constructor(
    private readonly read: ReadObject,
    readonly objects: NewObjects = new Map(),
  ) {}

  async find(root: Hash | undefined, path: string): Promise<Entry | undefined> {
    let entry: Entry | undefined = root ? { folder: root } : undefined;
    for (const name of path === "" ? [] : path.split("/")) {
      if (!entry || !("folder" in entry)) return undefined;
      let node = await this.#load(entry.folder);
      for (let depth = 0; "buckets" in node; depth++) {
        node = await this.#load(node.buckets[bucketOf(name, depth)]);
      }
      entry = node.entries.find(([other]) => other === name)?.[1];
    }
    return entry;
  }

  /** Skips every part that the two trees share. */
  async diff(from?: Hash | null, to?: Hash | null, prefix = ""): Promise<Difference[]> {
    if (from === to) return [];
    const [a, b] = await Promise.all([this.#load(from), this.#load(to)]);
    if ("buckets" in a && "buckets" in b) {
      const parts = a.buckets.map((bucket, index) => this.diff(bucket, b.buckets[index], prefix));
      return (await Promise.all(parts)).flat();
    }
    const [olds, news] = await Promise.all([this.#entries(a), this.#entries(b)]);
    const files: Difference[] = [];
    const folders: Promise<Difference[]>[] = [];
    for (const name of new Set([...olds.keys(), ...news.keys()])) {
      const [old, current] = [olds.get(name), news.get(name)];
      const [before, after, path] = [fileOf(old), fileOf(current), prefix + name];
      if (before?.hash !== after?.hash) files.push({ path, before, after });
      if (folderOf(old) !== folderOf(current))
        folders.push(this.diff(folderOf(old), folderOf(current), `${path}/`));
    }
    return files.concat((await Promise.all(folders)).flat());
  }

  /** Gives the new root, and keeps the nodes it made in `objects`. */
  async edit(root: Hash | undefined, edits: Edits): Promise<Hash> {
    return this.#store(await this.#edit(await this.#load(root), edits, "", 0));
  }

  /** Adds every object under `root`. */
  async mark(root: Hash, found: Contents): Promise<void> {
    if (found.nodes.has(root)) return;
    found.nodes.add(root);
    const node = await this.#load(root);
    const children = "buckets" in node ? node.buckets : [];
    const folders = children.filter((bucket) => bucket !== null);
    for (const [, entry] of "entries" in node ? node.entries : []) {
      if ("folder" in entry) folders.push(entry.folder);
      else found.files.set(entry.hash, entry.size);
    }
    await Promise.all(folders.map((folder) => this.mark(folder, found)));
  }

  async #edit(node: TreeNode, edits: Edits, prefix: string, depth: number): Promise<TreeNode> {
    const nameIn = (path: string): string => path.slice(prefix.length).split("/", 1)[0] as string;

    if ("entries" in node) {
      const entries = new Map(node.entries);
      for (const [name, group] of groupBy(edits, nameIn)) {
        const entry = await this.#editEntry(entries.get(name), group, prefix + name);
        await this.#pace();
        if (entry) entries.set(name, entry);
        else entries.delete(name);
      }
      return this.#pack(entries, depth);
    }

    const edited = { buckets: [...node.buckets], count: node.count };
    for (const [index, group] of groupBy(edits, (path) => bucketOf(nameIn(path), depth))) {
      const before = await this.#load(node.buckets[index]);
      const after = await this.#edit(before, group, prefix, depth + 1);
      edited.buckets[index] = countOf(after) > 0 ? await this.#store(after) : null;
      edited.count += countOf(after) - countOf(before);
    }
    return edited.count > MAX_ENTRIES ? edited : this.#pack(await this.#entries(edited), depth);
  }

  async #editEntry(
    entry: Entry | undefined,
    edits: Edits,
    path: string,
  ): Promise<Entry | undefined> {
    const file = edits.has(path) ? edits.get(path) : fileOf(entry);
    const inside = new Map([...edits].filter(([other]) => other !== path));
    let folder = folderOf(entry);
    if (inside.size > 0) {
      const node = await this.#edit(await this.#load(folder), inside, `${path}/`, 0);
      folder = countOf(node) > 0 ? await this.#store(node) : undefined;
    }
    if (file && folder) {
      throw new Failure("bad_path", `${JSON.stringify(path)} cannot be both a file and a folder.`);
    }
    return folder ? { folder } : (file ?? undefined);
  }

  async #pack(entries: Entries, depth: number): Promise<TreeNode> {
    if (entries.size <= MAX_ENTRIES) {
      return { entries: [...entries].sort(([a], [b]) => (a < b ? -1 : 1)) };
    }
    const buckets: (Hash | null)[] = Array(BUCKETS).fill(null);
    for (const [index, group] of groupBy(entries, (name) => bucketOf(name, depth))) {
      buckets[index] = await this.#store(await this.#pack(group, depth + 1));
    }
    return { buckets, count: entries.size };
  }

  async #entries(node: TreeNode): Promise<Entries> {
    if ("entries" in node) return new Map(node.entries);
    const parts = node.buckets.map(async (bucket) => [
      ...(await this.#entries(await this.#load(bucket))),
    ]);
    return new Map((await Promise.all(parts)).flat());
  }

  async #load(hash: Hash | null | undefined): Promise<TreeNode> {
    if (!hash) return EMPTY;
    const cached = cache.get(hash);
    if (cached) return cached;
    const bytes = this.objects.get(hash) ?? (await this.read(hash));
    return remember(hash, JSON.parse(new TextDecoder().decode(bytes)));
  }

  async #store(node: TreeNode): Promise<Hash> {
    await this.#pace();
    const hash = await addObject(this.objects, toBytes(JSON.stringify(node)));
    remember(hash, node);
    return hash;
  }
}

function remember(hash: Hash, node: TreeNode): TreeNode {
  if (cache.size >= MAX_CACHED_NODES) cache.clear();
  cache.set(hash, node);
  return node;
}

/** FNV-1a, seeded by the depth so that names which share a bucket part at the next level. */
export function bucketOf(name: string, depth: number): number {
  let hash = 0x811c9dc5 + depth;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return (hash >>> 16) % BUCKETS;
}

function groupBy<Key, Value>(
  items: ReadonlyMap<string, Value>,
  keyOf: (name: string) => Key,
): Map<Key, Map<string, Value>> {
  const groups = new Map<Key, Map<string, Value>>();
  for (const [name, value] of items) {
    const key = keyOf(name);
    groups.set(key, (groups.get(key) ?? new Map<string, Value>()).set(name, value));
  }
  return groups;
}

const countOf = (node: TreeNode): number => ("entries" in node ? node.entries.length : node.count);

export const fileOf = (entry?: Entry): FileEntry | undefined =>
  entry && "hash" in entry ? entry : undefined;

export const folderOf = (entry?: Entry): Hash | undefined =>
  entry && "folder" in entry ? entry.folder : undefined;

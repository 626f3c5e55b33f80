// Which packages a lock file has in the cache.
import type { CachedPackage, PackageCache } from "../../storage/packages";
import { hashOf } from "../../workspace/objects";
import type { Snapshot } from "../../workspace/snapshot";
import type { FileEntry } from "../../workspace/tree";
import { LOCK_FILES, NPM_MARK } from "../names";
import { copyOf, type Mount, type PackedFiles, unpack } from "../pack";
import { type Entry, type Lock, readLock, strongestHash } from "./lock";
import { isForOneMachine, manifestSchema, programsOf } from "./manifest";

const REMEMBERED_LOCKS = 16;
const NONE: readonly Mount[] = [];

export interface InstalledFiles {
  /** Undefined unless the path is a file of an installed package. */
  read(path: string): Promise<Uint8Array<ArrayBuffer> | undefined>;
  /** Its `hash` differs whenever its content may. */
  stat(path: string): Promise<FileEntry | undefined>;
}

/** The entries that have a tarball of their own, and could run here. */
export const toInstall = (lock: Lock): [string, Entry][] =>
  [...lock].filter(([place, entry]) => place !== "" && !entry.inBundle && !isForOneMachine(entry));

export interface Found {
  mounts: readonly Mount[];
  /** Nothing changes until one of these hashes is cached. */
  awaited: string[];
}

/**
 * All that the project needs, or all but its devDependencies, or nothing. With a package missing,
 * an import could find another version of it further up.
 */
export async function mountsOf(lock: Lock, cache: PackageCache): Promise<Found> {
  const entries = toInstall(lock);
  const cached = await cache.get(entries.map(([, entry]) => strongestHash(entry) ?? ""));
  const all = entries.map(([path, entry], index) => ({ path, entry, found: cached[index] }));
  const missing = all.filter(({ entry, found }) => !found && !entry.optional);
  const needed = missing.find(({ entry }) => !entry.dev);
  const awaited = (needed ? [needed] : missing.slice(0, 1)).map(
    ({ entry }) => strongestHash(entry) ?? "",
  );
  if (needed) return { mounts: NONE, awaited };
  const mounts = all.flatMap(({ path, entry, found }) => {
    const isLeftOut = entry.dev && missing.length > 0;
    if (!found || isLeftOut || (entry.optional && found.isNative)) return [];
    return mountAt(path, strongestHash(entry) ?? "", found);
  });
  return { mounts, awaited };
}

const mountAt = (path: string, hash: string, { name, manifest, pack }: CachedPackage): Mount => ({
  path,
  hash,
  bin: programsOf({ ...manifestSchema.parse(manifest), name }),
  pack,
});

/** Every run asks, so the answers are kept. */
export class Installed {
  readonly #hashes = new WeakMap<Uint8Array, string>();
  /** So that `stat` opens a package only once. */
  readonly #sizes = new WeakMap<Mount, Map<string, number>>();
  readonly #known = new Map<string, Found>();

  constructor(private readonly cache: PackageCache) {}

  async mounts(bytes: Uint8Array): Promise<readonly Mount[]> {
    const hash = this.#hashes.get(bytes) ?? (await hashOf(bytes.slice()));
    this.#hashes.set(bytes, hash);
    const known = this.#known.get(hash);
    const isStale = known?.awaited.length && (await this.cache.get(known.awaited)).some(Boolean);
    if (known && !isStale) return known.mounts;
    const found = await mountsOf(lockOrNothing(bytes), this.cache);
    this.#known.set(hash, found);
    for (const old of [...this.#known.keys()].slice(0, -REMEMBERED_LOCKS)) this.#known.delete(old);
    return found.mounts;
  }

  filesOf(snapshot: Snapshot): InstalledFiles {
    const byFolder = memoized(async (folder: string) => {
      for (const name of LOCK_FILES)
        if ((await snapshot.stat(folder + name)) && !(await snapshot.has(folder + NPM_MARK)))
          return this.mounts(await snapshot.read(folder + name));
      return NONE;
    });
    const opened = memoized(
      async ({ pack }: Mount): Promise<PackedFiles> =>
        unpack(pack instanceof Blob ? await pack.arrayBuffer() : copyOf(pack)),
    );
    const byPath = memoized(
      async (folder: string) => new Map((await byFolder(folder)).map((each) => [each.path, each])),
    );
    /** The innermost package that holds a path, and the path within that. */
    async function locate(path: string): Promise<[Mount, string] | []> {
      const [, folder, inner] = /^(|.*?\/)(node_modules\/.*)$/.exec(path) ?? [];
      if (folder === undefined || inner === undefined) return [];
      const mounts = await byPath(folder);
      for (let end = inner.lastIndexOf("/"); end > 0; end = inner.lastIndexOf("/", end - 1)) {
        const mount = mounts.get(inner.slice(0, end));
        if (mount) return [mount, inner.slice(end + 1)];
      }
      return [];
    }
    return {
      async read(path) {
        const [mount, inner = ""] = await locate(path);
        return mount && (await opened(mount)).get(inner);
      },
      stat: async (path) => {
        const [mount, inner = ""] = await locate(path);
        if (!mount) return undefined;
        if (!this.#sizes.has(mount)) {
          const files = [...(await opened(mount))];
          this.#sizes.set(mount, new Map(files.map(([path, { length }]) => [path, length])));
        }
        const size = this.#sizes.get(mount)?.get(inner);
        return size === undefined ? undefined : { hash: `${mount.hash}/${inner}`, size };
      },
    };
  }
}

/** `npm install` says what is wrong with it. */
function lockOrNothing(bytes: Uint8Array): Lock {
  try {
    return readLock(new TextDecoder().decode(bytes));
  } catch {
    return new Map();
  }
}

function memoized<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}

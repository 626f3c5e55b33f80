// The object database. isomorphic-git reads and writes it: loose objects, packs and deltas.
import "./buffer";
import { sha1 } from "@noble/hashes/legacy.js";
import { zlibSync } from "fflate";
import { type PromiseFsClient, readObject, writeObject } from "isomorphic-git";
import { comparePaths, fromHex, toHex } from "../../../workspace/git/index-file";
import { type Bytes, decode, encode } from "../shell/system/bytes";
import type { Files } from "../shell/system/files";
import { fatal } from "./errors";

export type Kind = "blob" | "tree" | "commit" | "tag";

export interface Version {
  mode: number;
  oid: string;
  /** For one that is not stored. */
  bytes?: Bytes;
}

/** By path. */
export type Versions = Map<string, Version>;

export const FOLDER = 0o40000;
export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const PACK_INDEX = { counts: 8, names: 8 + 256 * 4 };

const headerOf = (kind: Kind, { length }: Uint8Array): Bytes => encode(`${kind} ${length}\0`);

export const idOf = (kind: Kind, bytes: Uint8Array): string =>
  toHex(sha1.create().update(headerOf(kind, bytes)).update(bytes).digest());

export const isSame = (a?: Version, b?: Version): boolean =>
  a?.oid === b?.oid && a?.mode === b?.mode;

/** With the folders above it. */
export function writeFile(files: Files, path: string, data: string | Uint8Array): void {
  files.makeFolders(`${path}/..`);
  files.write(path, typeof data === "string" ? encode(data) : new Uint8Array(data));
}

function clientOf(files: Files): PromiseFsClient {
  const missing = (): never => {
    throw Object.assign(new Error("ENOENT"), { code: "ENOENT" });
  };
  const find = (path = ""): Bytes | "folder" => files.get(path) ?? missing();
  const stat = async (path: string) => {
    const isFolder = find(path) === "folder";
    return { isDirectory: () => isFolder, isFile: () => !isFolder };
  };
  const unused = async (): Promise<void> => {};
  return {
    promises: {
      ...{ stat, lstat: stat, mkdir: unused, rmdir: unused, unlink: unused },
      ...{ readlink: unused, symlink: unused },
      readFile: async (path?: string) => find(path),
      readdir: async (path: string) => find(path) && files.list(path),
      writeFile: async (path: string, data: Uint8Array) => writeFile(files, path, data),
    },
  };
}

export class Objects {
  readonly #place: { fs: PromiseFsClient; gitdir: string; cache: object };
  readonly #trees = new Map<string, Versions>();
  readonly #packIndexes: Bytes[];
  readonly #shortLength: number;

  /** `files` are those of the `.git`. */
  constructor(
    private readonly files: Files,
    shortLength?: number,
  ) {
    this.#place = { fs: clientOf(files), gitdir: files.cwd, cache: {} };
    this.#packIndexes = files
      .list("objects/pack")
      .filter((name) => name.endsWith(".idx"))
      .map((name) => files.read(`objects/pack/${name}`));
    const count = this.#packIndexes.reduce((sum, index) => sum + countUpTo(index, 255), 0);
    this.#shortLength = shortLength || Math.max(7, Math.ceil((32 - Math.clz32(count)) / 2));
  }

  async read(oid: string): Promise<{ kind: Kind; bytes: Bytes }> {
    const found = await readObject({ ...this.#place, oid, format: "content" }).catch((error) => {
      throw error?.code === "NotFoundError" ? fatal(`bad object ${oid}`) : error;
    });
    return { kind: found.type as Kind, bytes: found.object as Bytes };
  }

  async write(type: Kind, object: Uint8Array): Promise<string> {
    const oid = idOf(type, object);
    if (this.startingWith(oid).length > 0) return oid;
    // isomorphic-git would start a CompressionStream for each object, which is slow for many small ones.
    const deflated = zlibSync(Buffer.concat([headerOf(type, object), object]));
    await writeObject({ ...this.#place, oid, object: deflated, format: "deflated" });
    return oid;
  }

  /** A log asks this for each commit, and isomorphic-git's `expandOid` goes through every object. */
  startingWith(prefix: string): string[] {
    const [start, first] = [prefix.slice(0, 2), Number.parseInt(prefix.slice(0, 2), 16)];
    const oids = this.files.list(`objects/${start}`).map((rest) => start + rest);
    const second = Number.parseInt(prefix.slice(2, 4), 16);
    for (const index of this.#packIndexes) {
      for (let n = countUpTo(index, first - 1); n < countUpTo(index, first); n++) {
        const at = PACK_INDEX.names + n * 20;
        if (index[at + 1] === second) oids.push(toHex(index.subarray(at, at + 20)));
      }
    }
    return [...new Set(oids.filter((oid) => oid.startsWith(prefix)))];
  }

  short(oid = "0".repeat(40)): string {
    let length = this.#shortLength;
    while (this.startingWith(oid.slice(0, length)).some((other) => other !== oid)) length++;
    return oid.slice(0, length);
  }

  /** What a tree holds directly, in its own order. */
  async tree(oid = EMPTY_TREE): Promise<Versions> {
    const known = this.#trees.get(oid);
    if (known) return known;
    const { bytes } = await this.read(oid);
    const entries: Versions = new Map();
    for (let at = 0; at < bytes.length; ) {
      const end = bytes.indexOf(0, at);
      const [, mode = "", name = ""] = /^(\d+) (.*)/s.exec(decode(bytes.subarray(at, end))) ?? [];
      if (/^(\.\.?|\.git|)$|\//i.test(name)) throw fatal(`invalid path '${name}' in tree ${oid}`);
      at = end + 21;
      entries.set(name, {
        mode: Number.parseInt(mode, 8),
        oid: toHex(bytes.subarray(end + 1, at)),
      });
    }
    this.#trees.set(oid, entries);
    return entries;
  }

  /** The files of two trees, without those that they share. */
  async unshared(from?: string, to?: string): Promise<[Versions, Versions]> {
    const sides: [Versions, Versions] = [new Map(), new Map()];
    const visit = async (oids: (string | undefined)[], prefix: string): Promise<void> => {
      const [a, b] = [await this.tree(oids[0]), await this.tree(oids[1])];
      for (const name of new Set([...a.keys(), ...b.keys()])) {
        const pair = [a.get(name), b.get(name)];
        if (isSame(pair[0], pair[1])) continue;
        for (const [side, entry] of pair.entries())
          if (entry && entry.mode !== FOLDER) sides[side]?.set(prefix + name, entry);
        const folders = pair.map((entry) => (entry?.mode === FOLDER ? entry.oid : undefined));
        if (folders.some(Boolean)) await visit(folders, `${prefix}${name}/`);
      }
    };
    await visit([from, to], "");
    return sides;
  }

  async filesOf(tree?: string): Promise<Versions> {
    return (await this.unshared(undefined, tree))[1];
  }

  async writeTree(files: Iterable<[string, Version]>): Promise<string> {
    const sorted = [...files].sort(([a], [b]) => comparePaths(a, b));
    const pieces: Uint8Array[] = [];
    for (const [name, inside] of Map.groupBy(sorted, ([path]) => path.replace(/\/.*/s, "/"))) {
      const below = inside.map(([path, file]): [string, Version] => [
        path.slice(name.length),
        file,
      ]);
      const { mode, oid } = new Map(below).get("") ?? {
        mode: FOLDER,
        oid: await this.writeTree(below),
      };
      pieces.push(encode(`${mode.toString(8)} ${name.replace("/", "")}\0`), fromHex(oid));
    }
    return this.write("tree", Buffer.concat(pieces));
  }
}

/** How many of a pack's objects have a first byte up to this one. */
const countUpTo = (index: Bytes, byte: number): number =>
  byte < 0
    ? 0
    : new DataView(index.buffer, index.byteOffset).getUint32(PACK_INDEX.counts + byte * 4);

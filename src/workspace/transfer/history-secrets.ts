// Code can unpack whatever a `.git` holds, so one that holds a secret is treated as a secret itself.
import { pacer } from "../../base/pace";
import { readIndex } from "../git/index-file";
import { type GitObject, type Key, keyAt, keyOf, looseObject, objectsIn } from "../git/packs";
import { isCarried, isGitPath, splitGitPath } from "../git/paths";
import { excessOf, type Incoming, type Skipped, totalSize } from "./incoming";
import { holdsSecrets } from "./project-rules";

/** The repositories that wait for the user's agreement. */
export interface SecretHistory<File = Incoming> {
  files: File[];
  skipped: Skipped[];
  /** What they hold. */
  names: string[];
}

const NAMELESS = "files that were staged but never committed";
const UNREADABLE = "parts that cannot be searched";
const LOOSE = /^objects\/([\da-f]{2})\/([\da-f]+)$/;
const OBJECTS_A_PAUSE = 500;

/** Splits a listing's files into those that may come in, and those that are held back. */
export async function screenHistory<File extends Incoming>(
  all: readonly File[],
  signal?: AbortSignal,
  agreed: readonly string[] = [],
): Promise<{ files: File[]; held: SecretHistory<File> }> {
  const held: SecretHistory<File> = { files: [], skipped: [], names: [] };
  const out = new Set<Incoming>();
  const repositories = Map.groupBy(
    all.filter(({ path }) => isGitPath(path) && isCarried(splitGitPath(path)[1])),
    ({ path }) => splitGitPath(path)[0],
  );
  for (const [folder, files] of repositories) {
    // The import leaves this one out anyway, and says why.
    if (excessOf(files.length, totalSize(files))) continue;
    const { secrets, litter } = await search(folder, files, signal).catch(() => {
      signal?.throwIfAborted();
      return { secrets: [UNREADABLE], litter: [] };
    });
    for (const file of litter) out.add(file);
    if (secrets.every((name) => agreed.includes(name))) continue;
    for (const file of all.filter((file) => file.path.startsWith(folder) && !out.has(file))) {
      held.files.push(file);
      out.add(file);
    }
    held.names = [...new Set([...held.names, ...secrets])];
    const named = secrets.slice(0, 10).join(", ") + (secrets.length > 10 ? " and more" : "");
    const reason = `Git's history was left out, since it may hold secrets: ${named}.`;
    held.skipped.push({ path: folder, reason });
  }
  return { files: all.filter((file) => !out.has(file)), held };
}

/** `litter` is the loose files that nothing names, as after `git add .env` and `git reset`. */
async function search(
  folder: string,
  files: readonly Incoming[],
  signal?: AbortSignal,
): Promise<{ secrets: string[]; litter: Incoming[] }> {
  const byName = new Map(files.map((file) => [file.path.slice(folder.length), file]));
  const [names, pace] = [new Names(), pacer(signal)];
  const [loose, packed] = [new Map<Key, Incoming>(), [] as Key[]];
  for (const [name, file] of byName) {
    await pace();
    if (LOOSE.test(name)) {
      const oid = name.replace(LOOSE, "$1$2");
      if (oid.length !== 40) throw new Error("It is not SHA-1.");
      const object = looseObject(keyOf(oid), await file.read());
      if (object.kind === "blob") loose.set(object.key, file);
      else names.add(object);
    } else if (/^objects\/.*\.pack$/.test(name)) {
      const index = await byName.get(name.replace(/pack$/, "idx"))?.read();
      if (!index) throw new Error("A pack has no index.");
      let count = 0;
      for (const object of objectsIn(await file.read(), index)) {
        if (object.kind === "blob") packed.push(object.key);
        else names.add(object);
        if (++count % OBJECTS_A_PAUSE === 0) await pace();
      }
    } else if (/^(refs\/|packed-refs$)/.test(name)) names.addIdsIn(await file.read());
  }
  const staged = (await byName.get("index")?.read().then(readIndex)) ?? [];
  for (const { oid } of staged) names.known.add(keyOf(oid));
  const root = folder.slice(0, -".git/".length);
  const paths = [...names.suspects(), ...staged.map(({ path }) => path)].map((path) => root + path);
  const secrets = [...new Set(paths.filter(holdsSecrets))].sort();
  if (packed.some((key) => !names.known.has(key))) secrets.push(NAMELESS);
  return {
    secrets,
    litter: [...loose].flatMap(([key, file]) => (names.known.has(key) ? [] : file)),
  };
}

/** A file, or with `tree` a folder. */
type Entry = { name: string; tree?: Key };

/** What all of a repository's trees name, whether or not a branch leads to them. */
class Names {
  readonly known = new Set<Key>();
  /** Each one's folders, and those of its files that may be secrets. */
  readonly #trees = new Map<Key, Entry[]>();
  /** By id and name. Most of a tree is the same as in its last version. */
  readonly #entries = new Map<number, Entry | null>();
  readonly #decoder = new TextDecoder();

  addIdsIn(text: Uint8Array): void {
    for (const [oid] of this.#decoder.decode(text).matchAll(/^(object )?[\da-f]{40}/gm))
      this.known.add(keyOf(oid.slice(-40)));
  }

  add({ key, kind, bytes = new Uint8Array() }: GitObject): void {
    if (kind === "tag") this.addIdsIn(bytes);
    if (kind !== "tree") return;
    const entries: Entry[] = [];
    for (let at = 0; at < bytes.length; ) {
      let [end, hash] = [at, 0];
      while (bytes[end]) hash = (Math.imul(hash, 31) + (bytes[end++] ?? 0)) | 0;
      const id = keyAt(bytes, end + 1);
      let entry = this.#entries.get(id + hash);
      if (entry === undefined) {
        entry = this.#read(bytes.subarray(at, end), id);
        this.#entries.set(id + hash, entry);
      }
      if (entry) entries.push(entry);
      at = end + 21;
    }
    this.#trees.set(key, entries);
  }

  #read(line: Uint8Array, id: Key): Entry | null {
    const [mode = "", name = ""] = this.#decoder.decode(line).split(/ (.*)/s);
    if (Number(mode) === 40000) return { name, tree: id };
    this.known.add(id);
    const isSuspect = ["", ".docker/", ".kube/"].some((above) => holdsSecrets(above + name));
    return isSuspect ? { name } : null;
  }

  /** Their paths. A folder that was moved unchanged is listed in only one of its places. */
  suspects(): Set<string> {
    const inner = new Set([...this.#entries.values()].map((entry) => entry?.tree));
    const pending = [...this.#trees.keys()]
      .filter((tree) => !inner.has(tree))
      .map((tree) => ({ tree, above: "" }));
    const [paths, seen] = [new Set<string>(), new Set<Entry>()];
    for (const { tree, above } of pending)
      for (const entry of this.#trees.get(tree) ?? []) {
        const path = above + entry.name;
        if (entry.tree === undefined) paths.add(path);
        else if (entry.name.toLowerCase() === ".ssh") paths.add(`${path}/`);
        else if (entry.name !== "node_modules" && !seen.has(entry)) {
          seen.add(entry);
          pending.push({ tree: entry.tree, above: `${path}/` });
        }
      }
    return paths;
  }
}

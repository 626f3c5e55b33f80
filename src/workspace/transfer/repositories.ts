// A `.git` on its way in or out: whole or not at all, and without hooks or credentials.
import { MEGABYTE, toBytes, toText } from "../files";
import {
  type Config,
  harmless,
  readConfig,
  WITHHELD_KEY,
  withoutCredentials,
  writeConfig,
} from "../git/config";
import { type IndexEntry, LINK, readIndex, SUBMODULE, writeIndex } from "../git/index-file";
import { mergeRepositories } from "../git/merge";
import { isCarried, isGitPath, splitGitPath } from "../git/paths";
import { hashOf } from "../objects";
import { foldersAbove } from "../paths";
import { type Changes, Snapshot } from "../snapshot";
import type { FileEntry } from "../tree";
import { excessOf, type Incoming, type Skipped, totalSize } from "./incoming";
import { holdsSecrets } from "./project-rules";

const POINTER =
  "It points to a repository elsewhere, as in a worktree or a submodule, so git has no history here.";
const HOOKS = "Hooks are programs, and are never brought in.";
const COMMITTED = "It is also committed, so the history in .git still holds it.";
const SAMPLED_FILES = 50;

type Stored = { entries: Map<string, FileEntry>; skipped: Skipped[] };

/** Stores the project's own files, and then each repository that has room beside them. */
export async function storeProject(
  incoming: readonly Incoming[],
  leftOut: readonly Skipped[],
  store: (files: readonly Incoming[]) => Promise<Stored>,
  beside: readonly Incoming[] = [],
): Promise<Stored> {
  const taken = incoming.filter(({ path }) => !isGitPath(path));
  const { entries, skipped } = await store(taken);
  const own = new Map(
    [...beside, ...taken.filter(({ path }) => entries.has(path))].map((f) => [f.path, f]),
  );
  const missing = [...leftOut, ...skipped];
  const repositories = Map.groupBy(
    incoming.filter(({ path }) => isGitPath(path)),
    ({ path }) => splitGitPath(path)[0],
  );

  for (const [folder, all] of repositories) {
    const names = all.map(({ path }) => path.slice(folder.length));
    if (names.includes("")) {
      skipped.push({ path: folder.slice(0, -1), reason: POINTER });
      continue;
    }
    const files = all.filter(({ path }) => isCarried(path.slice(folder.length)));
    const excess = excessOf(taken.length + files.length, totalSize(taken) + totalSize(files));
    let problem: string | false | undefined =
      (excess && `With it, the project holds ${excess}. A shallow clone is smaller.`) ||
      whyIncomplete(folder, missing) ||
      (!names.includes("HEAD") && "It has no HEAD.") ||
      (names.includes("objects/info/alternates") && "It borrows objects from another repository.");
    if (!problem) {
      const fitted = await fit(folder, files, own, missing);
      const stored = await store(fitted.files);
      problem = whyIncomplete(folder, stored.skipped);
      if (!problem) {
        for (const [path, entry] of stored.entries) entries.set(path, entry);
        for (const file of files) taken.push(file);
        skipped.push(...fitted.secrets.map((path) => ({ path, reason: COMMITTED })));
        if (names.some((name) => /^hooks\/.*(?<!\.sample)$/.test(name)))
          skipped.push({ path: `${folder}hooks/`, reason: HOOKS });
        continue;
      }
    }
    skipped.push({ path: folder, reason: `Git's history was left out. ${problem}` });
  }
  return { entries, skipped };
}

function whyIncomplete(folder: string, skipped: readonly Skipped[]): string | undefined {
  const isNeeded = (name: string): boolean =>
    isCarried(name) || /^(objects|refs)\/(.*\/)?$/.test(name);
  const part = skipped.find(
    ({ path }) => path.startsWith(folder) && isNeeded(path.slice(folder.length)),
  );
  return part && `It needs ${part.path}, which was skipped: ${part.reason}`;
}

/** What a file of `.git` holds once it is safe to hand on. */
export function cleaned<Bytes extends Uint8Array>(
  name: string,
  bytes: Bytes,
  added: Config = [],
): Bytes | Uint8Array<ArrayBuffer> {
  const text = (): string => new TextDecoder().decode(bytes);
  if (name === "config") return toBytes(writeConfig([...added, ...harmless(readConfig(text()))]));
  // They name the address that was cloned or pulled from.
  return /^logs\/|\.promisor$|^MERGE_MSG$/.test(name) ? toBytes(withoutCredentials(text())) : bytes;
}

/** Tells the index which of its files did not come in, so that none of them counts as deleted. */
async function fit(
  folder: string,
  files: readonly Incoming[],
  own: ReadonlyMap<string, Incoming>,
  missing: readonly Skipped[],
): Promise<{ files: Incoming[]; secrets: string[] }> {
  const root = folder.slice(0, -".git/".length);
  const placeOf = ({ path }: IndexEntry): string => root + path.normalize();
  const skipped = new Set(missing.map(({ path }) => path.normalize().replace(/\/$/, "")));
  const wasSkipped = (path: string): boolean =>
    /(^|\/)(\.DS_Store$|__MACOSX\/)/.test(path) ||
    [...foldersAbove(path), path].some((part) => skipped.has(part));
  const isWithheld = (entry: IndexEntry): boolean =>
    holdsSecrets(entry.path) && (entry.isLeftOut || wasSkipped(placeOf(entry)));
  // One that cannot be read stays as it is, and git says why when it is used.
  const index = await files
    .find(({ path }) => path === `${folder}index`)
    ?.read()
    .then(readIndex)
    .catch(() => undefined);

  const marked = index?.map((entry) => {
    const [path, isSpecial] = [placeOf(entry), entry.mode === LINK || entry.mode === SUBMODULE];
    // What is there only stands in for it.
    if (own.has(path) && !entry.isLeftOut && isWithheld(entry))
      return { ...entry, isLeftOut: false, isAssumed: true };
    // A browser follows links, and so gives a copy of what one points to.
    return own.has(path)
      ? { ...entry, isLeftOut: false, isAssumed: entry.isAssumed || entry.isLeftOut || isSpecial }
      : { ...entry, isLeftOut: !entry.stage && (entry.isLeftOut || isSpecial || wasSkipped(path)) };
  });
  const converts = await convertsEndings(index ?? [], (entry) => own.get(placeOf(entry)));
  const secrets = (marked ?? []).filter(isWithheld);
  const settings: Config = secrets.map(({ path }) => [WITHHELD_KEY, path]);
  if (converts) settings.push(["core.autocrlf", "true"]);
  return {
    files: files.map((file) => {
      const name = file.path.slice(folder.length);
      const read = async (): Promise<Uint8Array<ArrayBuffer>> =>
        name === "index" && marked
          ? writeIndex(marked)
          : cleaned(name, await file.read(), settings);
      return { ...file, read };
    }),
    secrets: secrets.map(placeOf),
  };
}

/** Windows sets core.autocrlf outside the repository. It shows as files that git saw with CRLF and stored without. */
async function convertsEndings(
  index: readonly IndexEntry[],
  fileOf: (entry: IndexEntry) => Incoming | undefined,
): Promise<boolean> {
  const seen = index.filter(
    // Attributes often give CRLF to these alone.
    (entry) => entry.size === fileOf(entry)?.size && !/\.(bat|cmd|ps1|sln)$/.test(entry.path),
  );
  let votes = 0;
  for (const entry of seen.filter(({ size = 0 }) => size < MEGABYTE).slice(0, SAMPLED_FILES)) {
    const text = await fileOf(entry)?.read().then(toText);
    if (!text?.includes("\n")) continue;
    const stored = text.replaceAll("\r\n", "\n");
    const blob = toBytes(`blob ${toBytes(stored).length}\0${stored}`);
    votes += stored !== text && (await hashOf(blob, "SHA-1")) === entry.oid ? 1 : -1;
  }
  return votes > 0;
}

/** A repository that comes in takes the place of one that is here, whose commits stay on branches. */
export async function overRepositories(
  present: Snapshot,
  entries: ReadonlyMap<string, FileEntry>,
): Promise<Changes> {
  const brought = [...entries].filter(([path]) => isGitPath(path));
  const changes: Changes = Object.fromEntries(entries);
  if (brought.length === 0) return changes;
  const folders = new Set(brought.map(([path]) => splitGitPath(path)[0]));
  const old = (await Promise.all([...folders].map((folder) => present.listAll(folder)))).flat();
  if (old.length === 0) return changes;
  const base = new Snapshot(present.readObject);
  const ours = await base.with(Object.fromEntries(brought));
  const joined = await mergeRepositories({ base, ours, theirs: present });
  return {
    ...Object.fromEntries(old.map(({ path }) => [path, null])),
    ...changes,
    ...joined.changes,
  };
}

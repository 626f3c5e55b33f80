// The working files, beside the index. They have no times, so they are compared by content.
import {
  comparePaths,
  FILE,
  type IndexEntry,
  LINK,
  SUBMODULE,
} from "../../../workspace/git/index-file";
import { foldersAbove } from "../../../workspace/paths";
import { ProjectRules } from "../../../workspace/transfer/project-rules";
import { type Bytes, encode } from "../shell/system/bytes";
import { Attributes } from "./attributes";
import { idOf, isSame, type Version, type Versions, writeFile } from "./objects";
import { type Repository, removeFile } from "./repository";

/** A file's bytes are replaced and never edited, so this lasts from one command to the next. */
const knownIds = new WeakMap<Bytes, string>();

function blobId(bytes: Bytes): string {
  const oid = knownIds.get(bytes) ?? idOf("blob", bytes);
  knownIds.set(bytes, oid);
  return oid;
}

/** A workspace has no links or submodules, and not every name. */
const canHold = (path: string, { mode }: Version): boolean =>
  mode !== LINK && mode !== SUBMODULE && path.isWellFormed() && !/[\\\p{Cc}]/u.test(path);

export class Worktree {
  readonly attributes: Attributes;
  /** The index by path, without the conflicts. */
  readonly entries = new Map<string, IndexEntry>();
  readonly conflicts: Map<string, IndexEntry[]>;

  static async of(repo: Repository): Promise<Worktree> {
    return new Worktree(repo, await repo.index());
  }

  private constructor(
    readonly repo: Repository,
    index: IndexEntry[],
  ) {
    this.attributes = new Attributes(repo);
    for (const entry of index) if (!entry.stage) this.entries.set(entry.path, entry);
    this.conflicts = Map.groupBy(
      index.filter(({ stage }) => stage),
      ({ path }) => path,
    );
  }

  get tracked(): string[] {
    return [...this.entries.keys(), ...this.conflicts.keys()];
  }

  /** What a commit would hold. */
  get staged(): Versions {
    return new Map([...this.entries].filter(([, { isIntended }]) => !isIntended));
  }

  save(): Promise<void> {
    return this.repo.saveIndex([...this.entries.values(), ...[...this.conflicts.values()].flat()]);
  }

  /** It is not here, and that is no deletion. */
  isLeftOut(path: string): boolean {
    const entry = this.entries.get(path);
    const isOut = entry ? entry.isLeftOut || !canHold(path, entry) : this.repo.hides(path);
    return isOut && !this.repo.root.isFile(path);
  }

  /** The file as `git add` would store it. It keeps the mode that the index has for it. */
  async version(path: string): Promise<Version | undefined> {
    const entry = this.entries.get(path) ?? this.conflicts.get(path)?.at(-1);
    const content = this.repo.root.get(path);
    if (!(content instanceof Uint8Array))
      return entry?.isAssumed || this.isLeftOut(path) ? entry : undefined;
    if (entry && (entry.isAssumed || entry.oid === blobId(content)) && !entry.isIntended)
      return entry;
    const bytes = await this.attributes.toStored(path, content, async () =>
      entry && canHold(path, entry) ? (await this.repo.objects.read(entry.oid)).bytes : undefined,
    );
    const keepsMode = entry && (canHold(path, entry) || !this.repo.isOn("core.symlinks", true));
    return { mode: keepsMode ? entry.mode : FILE, oid: blobId(bytes), bytes };
  }

  /** Of the tracked files. */
  async versions(wanted: (path: string) => boolean = () => true): Promise<Versions> {
    const versions: Versions = new Map();
    for (const path of this.tracked.filter(wanted)) {
      const version = await this.version(path);
      if (version) versions.set(path, version);
    }
    return versions;
  }

  /** An ignored folder, or one with a repository of its own, is named with a last slash and not entered. */
  others(): { untracked: string[]; ignored: string[] } {
    const { root } = this.repo;
    const tracked = new Set(this.tracked.map((path) => path.normalize()));
    const trackedFolders = new Set([...tracked].flatMap(foldersAbove));
    const rules = new ProjectRules();
    const [untracked, ignored]: [string[], string[]] = [[], []];
    const visit = (folder: string): void => {
      const own = root.get(`${folder}.gitignore`);
      const shared = encode(folder ? "" : `${this.repo.text("info/exclude")}\n`);
      if (own instanceof Uint8Array) rules.add(folder, Buffer.concat([shared, withoutMark(own)]));
      else if (!folder) rules.add(folder, shared);
      for (const name of root.list(folder || ".")) {
        const path = folder + name;
        const entry = this.entries.get(path);
        if (name === ".git" || (entry && !canHold(path, entry))) continue;
        if (!root.isFolder(path)) {
          if (!tracked.has(path)) (rules.firstLeftOut(path) ? ignored : untracked).push(path);
        } else if (name === "node_modules" || rules.firstLeftOut(`${path}/`))
          ignored.push(`${path}/`);
        else if (root.exists(`${path}/.git`) && !trackedFolders.has(path))
          untracked.push(`${path}/`);
        else visit(`${path}/`);
      }
    };
    visit("");
    return { untracked: untracked.sort(comparePaths), ignored: ignored.sort(comparePaths) };
  }

  /** Puts a working file into the index, or takes it out if it is gone. */
  async add(path: string): Promise<void> {
    const [entry, version] = [this.entries.get(path), await this.version(path)];
    if (entry && !entry.isIntended && isSame(entry, version)) return;
    if (version?.bytes) {
      this.attributes.refuseFilter(path);
      await this.repo.objects.write("blob", version.bytes);
    }
    this.stage(path, version);
  }

  /** Changes the index alone. */
  stage(path: string, version: Version | undefined): void {
    const isLeftOut = this.isLeftOut(path) || (version && !canHold(path, version));
    const isAssumed = this.entries.get(path)?.isAssumed;
    this.conflicts.delete(path);
    this.entries.delete(path);
    if (!version) return;
    for (const folder of foldersAbove(path)) this.entries.delete(folder);
    this.entries.set(path, { path, mode: version.mode, oid: version.oid, isLeftOut, isAssumed });
  }

  /** Changes the working files alone. All are read before any is written, so a failure changes none. */
  async write(versions: ReadonlyMap<string, Version | undefined>): Promise<void> {
    const { root, objects } = this.repo;
    const contents = new Map<string, Bytes>();
    for (const [path, version] of versions)
      if (version && canHold(path, version))
        contents.set(
          path,
          this.attributes.toWorking(path, (await objects.read(version.oid)).bytes),
        );
    for (const path of versions.keys())
      if (!contents.has(path) && root.isFile(path) && !this.entries.get(path)?.isAssumed) {
        this.repo.putAway(path);
        removeFile(root, path);
      }
    for (const [path, bytes] of contents) {
      for (const blocker of [
        ...foldersAbove(path).filter(root.isFile),
        ...[path].filter(root.isFolder),
      ])
        root.remove(blocker);
      writeFile(root, path, bytes);
    }
  }
}

const withoutMark = (bytes: Bytes): Bytes => encode(new TextDecoder().decode(bytes));

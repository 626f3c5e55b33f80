// One sandbox's folder in the instance, kept alike with the page's own copy of the files.
import { Failure, messageOf } from "../../base/failure";
import type { Hash } from "../../log/events";
import { checkFileSize } from "../../workspace/files";
import { hashOf } from "../../workspace/objects";
import { filePath, foldersAbove } from "../../workspace/paths";
import { MAX_WRITTEN_BYTES } from "../limits";
import type { Instance } from "./instance";
import { Supervisor } from "./supervisor";

export interface KnownFile {
  bytes: Uint8Array<ArrayBuffer>;
  hash: Hash;
}

/** `null` removes. */
export type Update = Map<string, KnownFile | null>;

const AT_ONCE = 32;
const SCAN_MS = 120_000;

/** The scan passes these by, so that they are never saved. */
const inPackages = (path: string): boolean => /(^|\/)node_modules(\/|$)/.test(path);

export class Folder {
  readonly name = `sandbox-${crypto.randomUUID().slice(0, 8)}`;
  #supervisor: Supervisor | undefined;
  /** Written by the page since the last scan. */
  #touched = new Set<string>();
  readonly #skipped = new Set<string>();

  constructor(
    readonly instance: Instance,
    readonly env: Record<string, string>,
    /** The true copy. It outlives the instance. */
    private readonly files: ReadonlyMap<string, KnownFile>,
    private readonly onSkipped: (path: string, reason: string) => void,
  ) {}

  /** Started again if code killed it. */
  async supervisor(): Promise<Supervisor> {
    if (this.#supervisor && !this.#supervisor.dead.aborted) return this.#supervisor;
    await this.instance.guard(this.instance.container.fs.mkdir(this.name, { recursive: true }));
    this.#supervisor = await Supervisor.start(this.instance, this.name, this.env);
    for (const path of this.files.keys()) this.#touched.add(path);
    return this.#supervisor;
  }

  /** Removals first, so that a file and a folder can swap names. */
  async write(update: ReadonlyMap<string, KnownFile | null>): Promise<void> {
    const { fs } = this.instance.container;
    const at = (path: string): string => `${this.name}/${path}`;
    const remove = (path: string): Promise<void> =>
      fs.rm(at(path), { recursive: true, force: true });
    const removed = [...update.keys()].filter((path) => !update.get(path));
    const written = [...update].flatMap(([path, file]) => (file ? { path, ...file } : []));
    for (const path of update.keys()) this.#touched.add(path);

    // Writing through a link would change the file that it points to.
    const links = written
      .flatMap(({ path }) => [...foldersAbove(path), path])
      .filter((path) => this.#skipped.delete(path));
    await this.#each([...removed, ...links], remove);
    // A workspace has no empty folders. The deepest go first.
    for (const folder of [...new Set(removed.flatMap(foldersAbove))].sort().reverse()) {
      const names = await this.instance.guard(fs.readdir(at(folder)).catch(() => undefined));
      if (names?.length === 0) await this.instance.guard(remove(folder));
    }
    const parents = new Set(written.flatMap(({ path }) => foldersAbove(path).slice(-1)));
    await this.#each([...parents], (folder) => fs.mkdir(at(folder), { recursive: true }));
    await this.#each(written, ({ path, bytes }) =>
      // An empty folder that code made may be in the way.
      fs
        .writeFile(at(path), bytes)
        .catch(() => remove(path).then(() => fs.writeFile(at(path), bytes))),
    );
  }

  /** Reads the files that differ from the true copy. Throws "too_much_written" past the limit. */
  async read(): Promise<Update> {
    const differing = await this.#differing();
    if (differing.reduce((sum, { size = 0 }) => sum + size, 0) > MAX_WRITTEN_BYTES) {
      for (const { path } of differing) this.#touched.add(path);
      throw new Failure(
        "too_much_written",
        "More than 500 MB of files changed at once, so they were not saved.",
      );
    }
    const update: Update = new Map();
    await this.#each(differing, async ({ path, size }) => {
      if (size === undefined) return void update.set(path, null);
      try {
        // A copy, since the frame's arrays are not instances of the page's Uint8Array.
        const bytes = new Uint8Array(
          await this.instance.container.fs.readFile(`${this.name}/${path}`),
        );
        checkFileSize(path, bytes.length);
        update.set(path, { bytes, hash: await hashOf(bytes) });
      } catch {
        // It changed again since the scan, so the next one settles it.
        this.#touched.add(path);
      }
    });
    return update;
  }

  /** Puts back every file that differs from the true copy. */
  async restore(): Promise<void> {
    const differing = await this.#differing();
    await this.putBack(differing.map(({ path }) => path));
  }

  putBack(paths: string[]): Promise<void> {
    return this.write(new Map(paths.map((path) => [path, this.files.get(path) ?? null])));
  }

  /** Rejects if the run's processes outlast the wait, or nobody is left who could end them. */
  async killRun(withinMs: number): Promise<void> {
    this.#supervisor?.send({ type: "kill" });
    await this.#supervisor?.next("killed", withinMs);
  }

  async hasPackages(): Promise<boolean> {
    const names = await this.instance.guard(this.instance.container.fs.readdir(this.name));
    return names.includes("node_modules");
  }

  async remove(): Promise<void> {
    this.#supervisor?.kill();
    await this.instance.guard(
      this.instance.container.fs.rm(this.name, { recursive: true, force: true }),
    );
  }

  /** `size` is missing for a file that is gone. */
  async #differing(): Promise<{ path: string; size?: number }[]> {
    const supervisor = await this.supervisor();
    const touched = [...this.#touched].filter((path) => !inPackages(path));
    this.#touched.clear();
    supervisor.send({ type: "scan", touched });
    const { files } = await supervisor.next("scanned", SCAN_MS).catch(async (error: unknown) => {
      if (!supervisor.dead.aborted) await this.instance.reset();
      throw error;
    });

    return files.flatMap(([path, found]) => {
      const problem = found && "problem" in found ? found.problem : problemWith(path);
      if (problem && found) {
        this.#skipped.add(path);
        this.onSkipped(path, problem);
      }
      if (problem) return [];
      const { hash, size } =
        found && "hash" in found ? found : { hash: undefined, size: undefined };
      return hash === this.files.get(path)?.hash ? [] : { path, size };
    });
  }

  async #each<Item>(items: Item[], action: (item: Item) => Promise<unknown>): Promise<void> {
    for (let first = 0; first < items.length; first += AT_ONCE) {
      await this.instance.guard(Promise.all(items.slice(first, first + AT_ONCE).map(action)));
    }
  }
}

function problemWith(path: string): string | undefined {
  try {
    return filePath(path) === path ? undefined : "a workspace spells its name differently";
  } catch (error) {
    return messageOf(error);
  }
}

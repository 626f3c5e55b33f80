// One sandbox's folder on its machine, kept alike with the page's own copy of the files.
import { Failure, messageOf } from "../../base/failure";
import type { Hash } from "../../log/events";
import { checkFileSize, MEGABYTE } from "../../workspace/files";
import { hashOf } from "../../workspace/objects";
import { filePath, foldersAbove } from "../../workspace/paths";
import { MAX_WRITTEN_BYTES } from "../limits";
import type { FileToWrite, Machine } from "./machine";
import { Supervisor } from "./supervisor";

export interface KnownFile {
  bytes: Uint8Array<ArrayBuffer>;
  hash: Hash;
}

/** `null` removes. */
export type Update = Map<string, KnownFile | null>;

const AT_ONCE = 32;
const BYTES_AT_ONCE = 16 * MEGABYTE;
const SCAN_MS = 120_000;

/** `size` is missing for a file that is gone. */
type Difference = { path: string; size?: number; unseen?: boolean };

export class Folder {
  /** Until then it lacks the true copy's files, and may have others. */
  isFilled = false;
  #supervisor: Supervisor | undefined;
  /** Written by the page since the last scan. */
  #touched = new Set<string>();
  readonly #skipped = new Set<string>();

  constructor(
    readonly machine: Machine,
    readonly name: string,
    readonly env: Record<string, string>,
    /** The true copy. It outlives the machine. */
    private readonly files: ReadonlyMap<string, KnownFile>,
    private readonly onSkipped: (path: string, reason: string) => void,
  ) {}

  /** Started again if code killed it. */
  async supervisor(): Promise<Supervisor> {
    if (this.#supervisor && !this.#supervisor.dead.aborted) return this.#supervisor;
    await this.machine.guard(this.machine.files.makeFolder(this.name));
    this.#supervisor = await Supervisor.start(this.machine, this.name, this.env);
    for (const path of this.files.keys()) this.#touched.add(path);
    return this.#supervisor;
  }

  /** Sends what the machine lacks. Gives what was written there while no page was watching. */
  async fill(): Promise<Update> {
    let unseen: Update = new Map();
    if (this.machine.wasFound) {
      for (const path of this.files.keys()) this.#touched.add(path);
      const differing = await this.#differing();
      const written = differing.filter((each) => each.unseen);
      if (sizeOf(written) <= MAX_WRITTEN_BYTES) unseen = await this.#fetch(written);
      else
        for (const { path } of written)
          this.onSkipped(
            path,
            "more than 500 MB changed while no page was watching, and was undone",
          );
      const unscanned = [...this.files.keys()].filter((path) => this.#isUnsaved(path));
      await this.putBack([...differing.map(({ path }) => path), ...unscanned]);
    } else await this.write(this.files);
    this.isFilled = true;
    return unseen;
  }

  /** Removals first, so that a file and a folder can swap names. */
  async write(update: ReadonlyMap<string, KnownFile | null>): Promise<void> {
    const { files, kind } = this.machine;
    const at = (path: string): string => `${this.name}/${path}`;
    const remove = (path: string): Promise<void> => files.remove(at(path));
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
      const names = await this.machine.guard(files.list(at(folder)).catch(() => undefined));
      if (names?.length === 0) await this.machine.guard(remove(folder));
    }
    const placed = written.map(({ path, bytes }) => ({ path: at(path), bytes }));
    for (const batch of batches(placed, kind.filesAtOnce)) {
      await this.machine.guard(files.write(batch)).catch(() =>
        // An empty folder that code made may be in the way.
        this.#each(batch, (file) =>
          files.write([file]).catch(() => files.remove(file.path).then(() => files.write([file]))),
        ),
      );
    }
  }

  /** Reads the files that differ from the true copy. Throws "too_much_written" past the limit. */
  async read(): Promise<Update> {
    const differing = await this.#differing();
    if (sizeOf(differing) > MAX_WRITTEN_BYTES) {
      for (const { path } of differing) this.#touched.add(path);
      throw new Failure(
        "too_much_written",
        "More than 500 MB of files changed at once, so they were not saved.",
      );
    }
    return this.#fetch(differing);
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
  async killRun(): Promise<void> {
    this.#supervisor?.send({ type: "kill" });
    const killed = await this.#supervisor?.next("killed", this.machine.kind.killMs);
    if (killed?.leftBehind) await this.killSupervisor();
  }

  /** What its runs left behind goes with it. The next one hashes every file again. */
  async killSupervisor(): Promise<void> {
    await this.#supervisor?.kill();
  }

  async hasPackages(): Promise<boolean> {
    return (await this.machine.guard(this.machine.files.list(this.name))).includes("node_modules");
  }

  #isUnsaved(path: string): boolean {
    return path.split("/").some((name) => this.machine.kind.unsaved.includes(name));
  }

  async #fetch(differing: Difference[]): Promise<Update> {
    const update: Update = new Map();
    await this.#each(differing, async ({ path, size }) => {
      if (size === undefined) return void update.set(path, null);
      try {
        const bytes = await this.machine.files.read(`${this.name}/${path}`);
        checkFileSize(path, bytes.length);
        update.set(path, { bytes, hash: await hashOf(bytes) });
      } catch {
        // It changed again since the scan, so the next one settles it.
        this.#touched.add(path);
      }
    });
    return update;
  }

  async #differing(): Promise<Difference[]> {
    const supervisor = await this.supervisor();
    const touched = [...this.#touched].filter((path) => !this.#isUnsaved(path));
    this.#touched.clear();
    supervisor.send({ type: "scan", touched });
    const { files } = await supervisor.next("scanned", SCAN_MS).catch(async (error: unknown) => {
      if (!supervisor.dead.aborted) await this.machine.reset();
      throw error;
    });

    return files.flatMap(([path, found]) => {
      const problem = found && "problem" in found ? found.problem : problemWith(path);
      if (problem && found) {
        this.#skipped.add(path);
        this.onSkipped(path, problem);
      }
      if (problem) return [];
      const file = found && "hash" in found ? found : undefined;
      return file?.hash === this.files.get(path)?.hash ? [] : { ...file, path };
    });
  }

  async #each<Item>(items: Item[], action: (item: Item) => Promise<unknown>): Promise<void> {
    for (let first = 0; first < items.length; first += AT_ONCE) {
      await this.machine.guard(Promise.all(items.slice(first, first + AT_ONCE).map(action)));
    }
  }
}

const sizeOf = (files: Difference[]): number => files.reduce((sum, { size = 0 }) => sum + size, 0);

function* batches(files: FileToWrite[], most: number): Generator<FileToWrite[]> {
  let [batch, bytes]: [FileToWrite[], number] = [[], 0];
  for (const file of files) {
    if (batch.length === most || (bytes > 0 && bytes + file.bytes.length > BYTES_AT_ONCE)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(file);
    bytes += file.bytes.length;
  }
  if (batch.length > 0) yield batch;
}

function problemWith(path: string): string | undefined {
  try {
    return filePath(path) === path ? undefined : "a workspace spells its name differently";
  } catch (error) {
    return messageOf(error);
  }
}

import path from "path-browserify";
import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import { type Content, FileTree } from "../../../file-tree";
import { fileCalls } from "../../worker/file-calls";
import type { Run } from "../../worker/run";
import { type Bytes, compareText, joinBytes } from "./bytes";
import type { Limits } from "./limits";

export const NO_FILE = "No such file or directory";
export const NO_TIMES = "The workspace keeps no times, owners, modes or links.";

/** The workspace, and around it a root with /tmp that lasts for one command. */
export class Disk {
  readonly #around = new FileTree();
  readonly #aroundCalls: Run["files"];

  constructor(
    private readonly run: Run,
    private readonly limits: Limits,
  ) {
    for (const name of ["tmp", WORKSPACE_ROOT.slice(1)]) this.#around.set(name, "folder");
    this.#aroundCalls = fileCalls(
      this.#around,
      (bytes) => run.countWritten(bytes),
      () => WORKSPACE_ROOT,
    );
  }

  /** The tree that holds an absolute path, and the path in it. */
  locate(absolute: string): [FileTree, string] {
    return isInside(absolute, WORKSPACE_ROOT)
      ? [this.run.tree, absolute.slice(WORKSPACE_ROOT.length + 1)]
      : [this.#around, absolute.slice(1)];
  }

  /** Changes go through the calls that code uses, which count what is written. */
  change(absolute: string, act: (calls: Run["files"], path: string) => void): void {
    const [tree, inner] = this.locate(absolute);
    act(tree === this.#around ? this.#aroundCalls : this.run.files, `${WORKSPACE_ROOT}/${inner}`);
    this.limits.hold(this.#around.size.bytes);
  }
}

export const isInside = (inner: string, outer: string): boolean =>
  inner === outer || inner.startsWith(outer === "/" ? outer : `${outer}/`);

/** A name below a folder, spelled as the folder was. */
export const below = (folder: string, name: string): string =>
  folder === "" || folder.endsWith("/") ? folder + name : `${folder}/${name}`;

/** Files by the names that are typed in one folder. Errors start with the name. */
export class Files {
  constructor(
    private readonly disk: Disk,
    readonly cwd: string,
  ) {}

  in(folder: string): Files {
    return new Files(this.disk, this.resolve(folder));
  }

  resolve(name: string): string {
    return path.resolve(this.cwd, joinBytes(name).normalize());
  }

  get(name: string): Content {
    const [tree, inner] = this.disk.locate(this.resolve(name));
    const content = name === "" ? null : tree.get(inner);
    return content !== "folder" && /\/\.?$/.test(name) ? null : content;
  }

  exists = (name: string): boolean => this.get(name) !== null;
  isFolder = (name: string): boolean => this.get(name) === "folder";
  isFile = (name: string): boolean => this.get(name) instanceof Uint8Array;

  find(name: string): Bytes | "folder" {
    const content = this.get(name);
    if (content === null) throw new Error(`${name}: ${NO_FILE}`);
    return content;
  }

  read(name: string): Bytes {
    const content = this.find(name);
    if (content === "folder") throw new Error(`${name}: Is a directory`);
    return content;
  }

  /** The names in a folder, in order. */
  list(name: string): string[] {
    const [tree, inner] = this.disk.locate(this.resolve(name));
    const start = inner === "" ? 0 : inner.length + 1;
    return tree
      .children(inner)
      .map((child) => child.slice(start))
      .sort(compareText);
  }

  /** The name and all below it, each folder before what it holds. */
  *walk(name: string, enters: (name: string) => boolean = () => true): Generator<string> {
    yield name;
    if (!this.isFolder(name)) return;
    for (const child of this.list(name))
      if (enters(below(name, child))) yield* this.walk(below(name, child), enters);
  }

  write(name: string, bytes: Bytes, flag: "w" | "a" = "w"): void {
    if (this.isFolder(name)) throw new Error(`${name}: Is a directory`);
    if (name.endsWith("/")) throw new Error(`${name}: Not a directory`);
    this.#change(name, (calls, at) => calls.write(at, flag, bytes));
  }

  /** For a file that exists. The caller counts what is written. */
  writeLater(name: string, make: () => Bytes): void {
    const [tree, inner] = this.disk.locate(this.resolve(name));
    tree.setLater(inner, make);
  }

  makeFolder(name: string): void {
    if (this.exists(this.resolve(name))) throw new Error(`${name}: File exists`);
    this.#change(name, (calls, at) => calls.mkdir(at, false));
  }

  /** With any that are missing above it. It may be there already. */
  makeFolders(name: string): void {
    const folder = this.resolve(name);
    if (this.isFolder(folder)) return;
    this.makeFolders(path.dirname(folder));
    this.makeFolder(folder);
  }

  /** With all that it holds. */
  remove(name: string): void {
    const isFolder = this.find(name) === "folder";
    if (this.resolve(name) === WORKSPACE_ROOT) throw new Error(`${name}: Device or resource busy`);
    this.#change(name, (calls, at) => (isFolder ? calls.rmdir(at, true) : calls.unlink(at)));
  }

  /** Onto nothing, a file or an empty folder. */
  move(from: string, to: string): void {
    const [source, inner] = this.disk.locate(this.resolve(from));
    if (source === this.disk.locate(this.resolve(to))[0] && inner !== "tmp") {
      this.#change(to, (calls, at) => calls.rename(`${WORKSPACE_ROOT}/${inner}`, at));
      return;
    }
    for (const name of this.walk(from)) {
      const target = path.join(to, name.slice(from.length));
      if (!this.isFolder(name)) this.write(target, this.read(name));
      else if (!this.isFolder(target)) this.makeFolder(target);
    }
    this.remove(from);
  }

  #change(name: string, act: Parameters<Disk["change"]>[1]): void {
    const absolute = this.resolve(name);
    if (name === "" || !this.isFolder(path.dirname(absolute)))
      throw new Error(`${name}: ${NO_FILE}`);
    if (!absolute.startsWith("/tmp/") && !absolute.startsWith(`${WORKSPACE_ROOT}/`))
      throw new Error(`${name}: Permission denied. Write in ${WORKSPACE_ROOT} or /tmp.`);
    // The workspace would store these under another name.
    if (absolute.includes("\\") || !absolute.isWellFormed())
      throw new Error(`${name}: a name must be UTF-8, with no backslash`);
    this.disk.change(absolute, act);
  }
}

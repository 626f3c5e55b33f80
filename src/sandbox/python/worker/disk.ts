// Emscripten's file system in memory, made to count what is written and to tell what changed.
import type { PyodideAPI } from "pyodide";
import { unpack } from "../../../packages/pack";
import { MAX_FILE_BYTES } from "../../../workspace/files";
import { isNormalPath, WORKSPACE_ROOT } from "../../../workspace/paths";
import { type Change, type Content, parentOf } from "../../file-tree";

/** What an empty file or a folder counts as. */
const NODE_BYTES = 4096;
const WRITE_FLAGS = 3;

interface Node {
  mode: number;
  usedBytes: number;
  contents: Uint8Array<ArrayBuffer> | Int8Array<ArrayBuffer> | Record<string, Node>;
}
type Stream = { node: Node; flags: number };
type Write = (to: Stream, from: Int8Array, offset: number, length: number, at: number) => number;

/** The parts of it that Pyodide's types leave out. */
interface Internals {
  ignorePermissions: boolean;
  streams: (Stream | null)[];
  lookupNode(parent: Node, name: string): Node;
  lookupPath(path: string): { node: Node };
  getPath(node: Node): string;
  ErrnoError: new (code: number) => Error;
  filesystems: {
    MEMFS: {
      stream_ops: { write: Write };
      ops_table: {
        dir: { node: Record<string, (...args: unknown[]) => unknown> };
        file: {
          node: { setattr(node: Node, changed: { size?: number }): void };
          stream: { write: Write };
        };
      };
    };
  };
}

export class Disk {
  readonly #fs: PyodideAPI["FS"];
  readonly #inner: Internals;
  /** For each folder that is followed, what the page knows to be in it. */
  readonly #known = new Map<string, Map<string, Node>>();
  readonly #written = new Set<Node>();
  #hasChanged = false;
  /** Missing while the worker itself writes. */
  #count?: (bytes: number) => void;

  constructor(private readonly pyodide: PyodideAPI) {
    this.#fs = pyodide.FS;
    this.#inner = pyodide.FS as unknown as Internals;
    this.#watchFiles();
    this.#watchFolders();
  }

  get isOpenForWriting(): boolean {
    return this.#inner.streams.some(
      (stream) => stream && stream.flags & WRITE_FLAGS && this.#fs.isFile(stream.node.mode),
    );
  }

  countWith(count: (bytes: number) => void): void {
    this.#count = count;
  }

  install(pack: ArrayBuffer): void {
    this.#uncounted(() => {
      for (const [path, bytes] of unpack(pack)) this.#set(`/${path}`, bytes);
    });
  }

  /** Applies the page's changes to a folder, which is followed from then on. */
  follow(root: string, changes: Change[]): void {
    if (changes.length === 0 && this.#known.has(root)) return;
    this.#uncounted(() => {
      for (const [path, content] of changes) this.#set(`${root}/${path}`, content);
    });
    this.#known.set(root, this.#nodesIn(root));
  }

  /** What changed in each of the folders, since it was last asked or told. */
  takeChanges(roots: string[]): Change[][] {
    const changes = roots.map((root) => (this.#hasChanged ? this.#changesIn(root) : []));
    this.#hasChanged = false;
    this.#written.clear();
    return changes;
  }

  #changesIn(root: string): Change[] {
    const [before, now] = [this.#known.get(root), this.#nodesIn(root)];
    if (!before) return [];
    this.#known.set(root, now);
    const gone = [...before.keys()].filter((path) => !now.has(path));
    const changed = [...now].filter(
      ([path, node]) => before.get(path) !== node || this.#written.has(node),
    );
    return [
      ...gone.map((path): Change => [path, null]),
      ...changed.map(
        ([path, { contents, usedBytes }]): Change => [
          path,
          ArrayBuffer.isView(contents)
            ? new Uint8Array(contents.slice(0, usedBytes).buffer)
            : "folder",
        ],
      ),
    ];
  }

  /** Each folder comes before what it holds. */
  #nodesIn(root: string): Map<string, Node> {
    const nodes = new Map<string, Node>();
    const visit = (folder: Node, prefix: string): void => {
      for (const [name, node] of Object.entries(folder.contents)) {
        const isFolder = this.#fs.isDir(node.mode);
        if (isFolder || this.#fs.isFile(node.mode)) nodes.set(prefix + name, node);
        if (isFolder) visit(node, `${prefix}${name}/`);
      }
    };
    visit(this.#inner.lookupPath(root).node, "");
    return nodes;
  }

  /** Makes the missing parents, and removes whatever is in the way. A file keeps its node, and so stays open. */
  #set(path: string, content: Content): void {
    const fs = this.#fs;
    const node = fs.analyzePath(path).object;
    const isFolder = node && fs.isDir(node.mode);
    if (isFolder && content === "folder") return;
    if (isFolder) {
      for (const name of fs.readdir(path).slice(2)) this.#set(`${path}/${name}`, null);
      if (path === fs.cwd()) fs.chdir(parentOf(path));
      fs.rmdir(path);
    } else if (node && !(content instanceof Uint8Array)) fs.unlink(path);
    if (content === null) return;
    if (!node && parentOf(path)) this.#set(parentOf(path), "folder");
    if (content === "folder") fs.mkdir(path);
    else fs.writeFile(path, content, { canOwn: true } as object);
  }

  /** The workspace has no modes, so one that Python set must not keep the page's changes out. */
  #uncounted(work: () => void): void {
    const count = this.#count;
    this.#count = undefined;
    this.#inner.ignorePermissions = true;
    try {
      work();
    } finally {
      this.#count = count;
      this.#inner.ignorePermissions = false;
    }
  }

  #note(bytes: number, file?: Node): void {
    if (!this.#count) return;
    this.#hasChanged = true;
    if (file) this.#written.add(file);
    this.#count(bytes);
  }

  #refuse(code: string): never {
    throw new this.#inner.ErrnoError(this.pyodide.ERRNO_CODES[code] ?? 0);
  }

  #watchFiles(): void {
    const { ops_table, stream_ops } = this.#inner.filesystems.MEMFS;
    const { node, stream } = ops_table.file;
    const [{ write }, { setattr }] = [stream, node];
    const grow = (file: Node, size: number, written: number): void => {
      if (this.#count && size > MAX_FILE_BYTES) this.#refuse("EFBIG");
      this.#note(Math.max(written, size - file.usedBytes), file);
    };
    // A mapped file is written through the second of these.
    stream.write = stream_ops.write = (...args) => {
      const [{ node: file }, , , length, position] = args;
      grow(file, position + length, length);
      return write(...args);
    };
    node.setattr = (file, changed) => {
      if (changed.size !== undefined) grow(file, changed.size, 0);
      setattr(file, changed);
    };
  }

  /** Names are kept as the workspace keeps them, and those that it cannot hold are refused. */
  #watchFolders(): void {
    const inner = this.#inner;
    const calls = inner.filesystems.MEMFS.ops_table.dir.node;
    const { lookupNode } = inner;
    inner.lookupNode = (parent, name) => lookupNode(parent, name.normalize());
    // Where each call has its folder, which a name follows.
    const places = { mknod: 0, unlink: 0, rmdir: 0, rename: 1, symlink: 0 };
    for (const [call, at] of Object.entries(places)) {
      const real = calls[call];
      calls[call] = (...args) => {
        const name = String(args[at + 1]).normalize();
        const folder = args[at] as Node;
        // Or a file could not be called __proto__.
        Object.setPrototypeOf(folder.contents, null);
        const isLink = call === "rename" && this.#fs.isLink((args[0] as Node).mode);
        if (this.#count) this.#check(isLink ? "symlink" : call, `${inner.getPath(folder)}/${name}`);
        this.#note(call === "mknod" ? NODE_BYTES : 0);
        return real?.(...args.with(at + 1, name));
      };
    }
  }

  #check(call: string, path: string): void {
    if (call === "rmdir" && path === `/${WORKSPACE_ROOT}`) this.#refuse("EBUSY");
    const [, inner] = /^\/(?:workspace|tmp)\/(.*)$/s.exec(path) ?? [];
    if (inner !== undefined && !isNormalPath(inner)) this.#refuse("EINVAL");
    if (call === "symlink" && path.startsWith(WORKSPACE_ROOT)) this.#refuse("EPERM");
  }
}

import { Buffer } from "buffer/";
import {
  type FileContent,
  type FsStat,
  type IFileSystem,
  InMemoryFs,
  MountableFs,
} from "just-bash/browser";
import path from "path-browserify";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { Run } from "../worker/run";
import { withAdvice } from "./advice";
import { TERMINAL } from "./live-output";

type Encoding = Parameters<IFileSystem["readFile"]>[1];

/** The workspace, among folders such as /bin and /tmp that last for one command. */
export function mountFiles(run: Run): IFileSystem {
  const base = new InMemoryFs({}, { maxTotalBytes: run.job.limits.memoryBytes });
  base.mkdirSync("/tmp");
  return new MountableFs({
    base,
    mounts: [
      { mountPoint: WORKSPACE_ROOT, filesystem: workspaceFiles(run) },
      { mountPoint: TERMINAL, filesystem: terminalFiles(run) },
    ],
  });
}

function terminalFiles(run: Run): IFileSystem {
  async function print(file: string, content: FileContent, encoding?: Encoding): Promise<void> {
    if (content.length === 0) return;
    const stream = file === "/stderr" ? "stderr" : "stdout";
    const isMessage = stream === "stderr" && typeof content === "string";
    run.print(stream, toBytes(isMessage ? withAdvice(content) : content, encoding));
  }
  return Object.assign(new InMemoryFs(), { writeFile: print, appendFile: print });
}

/** Paths start at the workspace's root. It has no links, modes or times, so any file can be run. */
function workspaceFiles({ files, tree }: Run): IFileSystem {
  const at = (file: string) => WORKSPACE_ROOT + (file === "/" ? "" : file);
  const contentOf = (file: string) => tree.get(file.slice(1).normalize());

  async function stat(file: string): Promise<FsStat> {
    const { folder, size } = files.stat(at(file), "stat");
    const kind = { isFile: !folder, isDirectory: folder, isSymbolicLink: false };
    return { ...kind, mode: 0o755, size, mtime: new Date(0), identity: at(file) };
  }

  function writer(flag: string): IFileSystem["writeFile"] {
    return async (file, content, encoding) => {
      // just-bash expects this, and would end the whole script over a missing folder.
      if (contentOf(path.dirname(file)) === null) files.mkdir(at(path.dirname(file)), true);
      files.write(at(file), flag, toBytes(content, encoding));
    };
  }
  const ignore = async (file: string) => void (await stat(file));
  const noLinks = () => Promise.reject(new Error("EPERM: a workspace cannot hold links"));

  return {
    readFile: async (file, encoding) =>
      toBuffer(files.readBytes(at(file))).toString(nameOf(encoding)),
    readFileBuffer: async (file) => files.readBytes(at(file)),
    writeFile: writer("w"),
    appendFile: writer("a"),
    exists: async (file) => contentOf(file) !== null,
    stat,
    lstat: stat,
    mkdir: async (file, options) => void files.mkdir(at(file), options?.recursive),
    async createExclusive(file, { directory }) {
      if (directory) files.mkdir(at(file), false);
      else files.write(at(file), "wx", "");
    },
    readdir: async (file) => files.list(at(file), false).map((entry) => entry.path),
    async rm(file, options) {
      if (contentOf(file) === "folder") files.rmdir(at(file), options?.recursive);
      else if (contentOf(file) !== null || !options?.force) files.unlink(at(file));
    },
    async cp(from, to, options) {
      if (contentOf(from) !== "folder") return files.copy(at(from), at(to), false);
      if (!options?.recursive) throw new Error(`EISDIR: is a directory, cp '${at(from)}'`);
      const entries = files.list(at(from), true);
      files.mkdir(at(to), true);
      for (const entry of entries) {
        const target = `${at(to)}/${entry.path}`;
        if (entry.folder) files.mkdir(target, true);
        else files.copy(`${at(from)}/${entry.path}`, target, false);
      }
    },
    mv: async (from, to) => files.rename(at(from), at(to)),
    resolvePath: path.resolve,
    getAllPaths: () => ["", ...tree.descendants("")].map((file) => `/${file}`),
    realpath: (file) => stat(file).then(() => file),
    chmod: ignore,
    utimes: ignore,
    symlink: noLinks,
    link: noLinks,
    readlink: (file) =>
      Promise.reject(new Error(`EINVAL: invalid argument, readlink '${at(file)}'`)),
  };
}

function nameOf(encoding: Encoding): string {
  return (typeof encoding === "string" ? encoding : encoding?.encoding) ?? "utf8";
}

function toBuffer({ buffer, byteOffset, length }: Uint8Array<ArrayBuffer>): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** A plain array, as a Buffer's `slice` would not copy. */
function toBytes(content: FileContent, encoding: Encoding): Uint8Array {
  if (typeof content !== "string") return new Uint8Array(content);
  if (nameOf(encoding) === "utf8") return new TextEncoder().encode(content);
  return new Uint8Array(Buffer.from(content, nameOf(encoding)));
}

// One booted instance: a temporary folder, and the processes that were started in it.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import fs from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import pty from "@lydell/node-pty";
import { nodeProcesses, signal, watchedEnv } from "./node-processes.js";
import { startPreview } from "./preview.js";

/** As in jsh, there is no grep, sed, awk, find, sleep or git. npm needs sh. */
const COMMANDS = [
  "npm",
  "npx",
  "sh",
  "cat",
  "cp",
  "ls",
  "mkdir",
  "mv",
  "rm",
  "touch",
  "head",
  "tail",
  "sort",
];

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export class Runtime {
  #terminals = new Map();
  #previews = new Map();
  #root = realpathSync(mkdtempSync(join(tmpdir(), "stand-in-")));
  #home = join(this.#root, "home");
  #state = join(this.#root, "state");
  #watch = setInterval(() => this.#look(), 30);

  constructor(standIn, emit) {
    Object.assign(this, { standIn, emit });
    for (const folder of ["home", "bin", "state"]) mkdirSync(join(this.#root, folder));
    for (const name of COMMANDS) symlinkSync(onPath(name), join(this.#root, "bin", name));
    symlinkSync(process.execPath, join(this.#root, "bin/node"));
    writeFileSync(join(this.#root, "bin/jsh"), '#!/bin/sh\nexec /bin/sh "$@"\n', { mode: 0o755 });
  }

  build({ host }) {
    this.standIn.boots.at(-1).host = host;
    if (this.standIn.boot === "refused") throw new Error("The stand-in refuses to boot");
    return this.#home;
  }

  async readFile(path) {
    this.standIn.crossed.push(["readFile", path]);
    return fs.readFile(this.#inside(path), "base64");
  }

  async writeFile(path, base64) {
    if (!path.startsWith(".mail/")) this.standIn.crossed.push(["writeFile", path]);
    return fs.writeFile(this.#inside(path), base64, "base64");
  }

  has = (path) => existsSync(this.#inside(path));
  readdir = async (path) => fs.readdir(this.#inside(path));
  mkdir = async (path, options) => fs.mkdir(this.#inside(path), options);
  rm = async (path, options) => fs.rm(this.#inside(path), options);

  spawn(id, { command, args, cwd = ".", env, terminal }) {
    const child = pty.spawn(join(this.#root, "bin", command), args, {
      ...terminal,
      cwd: this.#inside(cwd),
      encoding: null,
      env: {
        ...env,
        PATH: join(this.#root, "bin"),
        HOME: this.#root,
        PS1: "jsh> ",
        STAND_IN_BARE: "1",
        ...watchedEnv(this.#state, this.standIn.registry),
      },
    });
    this.#terminals.set(id, child);
    const send = (bytes) => this.emit(`output ${id}`, bytes.toString("base64"));
    // Every chunk is split at an odd place and comes late, so the last ones follow the exit.
    child.onData((bytes) => {
      const cut = Math.ceil(bytes.length / 3);
      setTimeout(() => [bytes.subarray(0, cut), bytes.subarray(cut)].forEach(send), 5);
    });
    child.onExit(({ exitCode }) => {
      this.#terminals.delete(id);
      this.emit(`exit ${id}`, exitCode);
    });
  }

  write(id, text) {
    this.#terminals.get(id)?.write(text.replaceAll("\r\n", "\n\n"));
  }

  resize(id, { cols, rows }) {
    this.#terminals.get(id)?.resize(cols, rows);
  }

  kill(id) {
    const child = this.#terminals.get(id);
    if (child && !this.standIn.ignoresKill) signal(-child.pid, "SIGKILL");
  }

  destroy() {
    if (!this.#watch) return;
    clearInterval(this.#watch);
    this.#watch = undefined;
    for (const { pid } of this.#terminals.values()) signal(-pid, "SIGKILL");
    for (const { pid } of nodeProcesses(this.#state)) signal(pid, "SIGKILL");
    for (const preview of this.#previews.values()) preview.then(({ close }) => close());
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }

  #inside(path) {
    const full = resolve(this.#home, path);
    if (!`${full}/`.startsWith(`${this.#home}/`)) throw new Error(`EACCES: ${path}`);
    return full;
  }

  #look() {
    const flag = join(this.#state, "ignore-kill");
    if (this.standIn.ignoresKill) writeFileSync(flag, "");
    else rmSync(flag, { force: true });

    const open = new Set(nodeProcesses(this.#state).flatMap(({ ports }) => ports));
    for (const port of open) {
      if (this.#previews.has(port)) continue;
      const preview = startPreview(port, (message) =>
        this.emit("preview-message", { ...message, port }),
      );
      this.#previews.set(port, preview);
      preview.then(({ url }) => this.emit("port", port, "open", url));
    }
    for (const [port, preview] of this.#previews) {
      if (open.has(port)) continue;
      this.#previews.delete(port);
      preview.then(({ url, close }) => {
        close();
        this.emit("port", port, "close", url);
      });
    }
  }
}

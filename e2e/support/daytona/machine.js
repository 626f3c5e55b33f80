// One machine of the stand-in: a temporary folder, and the terminals that were opened in it.
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import pty from "@lydell/node-pty";
import { nodeProcesses, signal, watchedEnv } from "../stand-in/node-processes.js";

export class Machine {
  id = randomUUID();
  state = "creating";
  token = randomUUID();
  terminals = new Map();
  #root = realpathSync(mkdtempSync(join(tmpdir(), "daytona-")));
  #records = join(this.#root, "state");
  home = join(this.#root, "home");

  constructor(settings, registry) {
    Object.assign(this, { settings, registry });
    for (const folder of [this.home, this.#records]) mkdirSync(folder);
  }

  /** With the ports of Daytona's own servers, which are only named. */
  get ports() {
    return [2280, 22222, ...nodeProcesses(this.#records).flatMap(({ ports }) => ports)];
  }

  inside(path) {
    const full = resolve(this.home, path);
    if (!`${full}/`.startsWith(`${this.home}/`)) throw new Error(`${path} is outside the machine`);
    return full;
  }

  /** As Daytona's, it outlives its socket, and the reason for closing has the exit code. */
  connect(id, socket) {
    const terminal = this.terminals.get(id);
    const { cwd, envs, cols, rows } = terminal;
    const child = pty.spawn("bash", ["--noprofile", "--norc", "-i"], {
      cols,
      rows,
      cwd: this.inside(cwd),
      encoding: null,
      env: {
        ...this.settings.env,
        ...envs,
        ...watchedEnv(this.#records, this.registry),
        PATH: process.env.PATH,
        HOME: this.home,
        PS1: "daytona$ ",
      },
    });
    Object.assign(terminal, { child, socket });
    socket.send(JSON.stringify({ type: "control", status: "connected" }));
    socket.on("message", (keys) => keys.length > 0 && child.write(keys.toString()));
    child.onData((bytes) => {
      const cut = Math.ceil(bytes.length / 3);
      for (const part of [bytes.subarray(0, cut), bytes.subarray(cut)]) socket.send(part);
    });
    child.onExit(({ exitCode, signal }) => {
      this.terminals.delete(id);
      const code = signal ? 128 + signal : exitCode;
      socket.close(code === 0 ? 1000 : 1011, JSON.stringify({ exitCode: code }));
    });
  }

  kill(id) {
    const { child } = this.terminals.get(id);
    if (child) for (const pid of treeOf(child.pid)) signal(pid, "SIGKILL");
    else this.terminals.delete(id);
  }

  /** The network fails, and the processes go on. */
  cutOff() {
    for (const { socket } of this.terminals.values()) socket?.terminate();
  }

  stop() {
    this.state = "stopped";
    this.token = randomUUID();
    this.cutOff();
    for (const id of this.terminals.keys()) this.kill(id);
    for (const { pid } of nodeProcesses(this.#records)) signal(pid, "SIGKILL");
  }

  destroy() {
    if (this.state === "destroyed") return;
    this.stop();
    this.state = "destroyed";
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A process and its descendants. */
function treeOf(root) {
  const parents = readdirSync("/proc")
    .filter(Number)
    .flatMap((pid) => {
      try {
        const [, parent] = /.*\) \S (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8"));
        return [[Number(pid), Number(parent)]];
      } catch {
        return [];
      }
    });
  const tree = [root];
  for (const each of tree)
    tree.push(...parents.flatMap(([pid, parent]) => (parent === each ? pid : [])));
  return tree;
}

import type { Stream } from "../protocol";
import { type Launch, NODE_VERSION } from "../system-calls";
import { call } from "./bridge";
import { emit, exit, lazyEmitter, lifecycle, resetLifecycle } from "./process-events";
import { require } from "./require";
import { nextTick } from "./timers";

const EXEC_PATH = "/usr/bin/node";
const BILLION = 1_000_000_000n;
const { now } = Date;

let startedAt = 0;
let stdin: unknown;

function writable(stream: Stream, fd: number) {
  function write(data: unknown, ...rest: unknown[]): boolean {
    const [encoding] = rest;
    const isEncoded = typeof encoding === "string" && !/^utf-?8$/i.test(encoding);
    if (data instanceof Uint8Array) call("print", stream, data);
    else call("print", stream, isEncoded ? encode(String(data), encoding) : String(data));
    const callback = rest.at(-1);
    if (typeof callback === "function") nextTick(callback);
    return true;
  }
  const self = Object.create(lazyEmitter);
  return Object.assign(self, {
    fd,
    isTTY: false,
    writable: true,
    // Tells `pipe` and `pipeline` not to wait for it to end.
    _isStdio: true,
    write,
    end(...args: unknown[]) {
      if (args[0] != null && typeof args[0] !== "function") write(args[0]);
      const callback = args.at(-1);
      if (typeof callback === "function") nextTick(callback);
      nextTick(() => ["finish", "close"].map((event) => self.emit(event)));
      return self;
    },
    cork() {},
    uncork() {},
  });
}

function encode(text: string, encoding: string): Uint8Array {
  const { Buffer } = require("node:buffer") as { Buffer: { from(...args: string[]): Uint8Array } };
  return Buffer.from(text, encoding);
}

function openInput(): object {
  const { Readable } = require("node:stream") as { Readable: new (options: object) => object };
  const stream = new Readable({
    read(this: { push(chunk: Uint8Array | null): void }) {
      const input = call("readInput");
      this.push(input.length > 0 ? input : null);
    },
  });
  return Object.assign(stream, { fd: 0, isTTY: false });
}

/** Finer than `Date.now`. */
const nanoseconds = (): bigint => BigInt(Math.round(call("now") * 1000)) * 1000n;

function hrtime([seconds, rest] = [0, 0]): [number, number] {
  const elapsed = nanoseconds() - BigInt(seconds) * BILLION - BigInt(rest);
  return [Number(elapsed / BILLION), Number(elapsed % BILLION)];
}

function memoryUsage() {
  const bytes = call("heapBytes");
  return { rss: bytes, heapTotal: bytes, heapUsed: bytes, external: 0, arrayBuffers: 0 };
}

export const process = Object.assign(lifecycle, {
  argv: [EXEC_PATH],
  argv0: "node",
  execArgv: [] as string[],
  execPath: EXEC_PATH,
  env: new Proxy({} as Record<string, string>, {
    set: (env, name, value) => Reflect.set(env, name, String(value)),
  }),
  title: "node",
  pid: 1,
  ppid: 0,
  platform: "linux",
  arch: "x64",
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, quickjs: "2025-09-13" },
  release: { name: "node" },
  stdout: writable("stdout", 1),
  stderr: writable("stderr", 2),
  cwd: () => call("cwd"),
  chdir: (path: string) => call("chdir", path),
  umask: () => 0o22,
  nextTick,
  hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
  uptime: () => (now() - startedAt) / 1000,
  cpuUsage: (since = { user: 0 }) => ({ user: (now() - startedAt) * 1000 - since.user, system: 0 }),
  memoryUsage: Object.assign(memoryUsage, { rss: () => call("heapBytes") }),
  emitWarning(given: unknown, second?: unknown, third?: unknown): void {
    const { type, code, detail } = Object(
      typeof second === "object" ? second : { type: second, code: third },
    );
    const warning: Error & { code?: string; detail?: string } =
      given instanceof Error
        ? given
        : Object.assign(
            new Error(String(given)),
            { name: (typeof type === "string" && type) || "Warning" },
            typeof code === "string" && { code },
            typeof detail === "string" && { detail },
          );
    const line = `(node:1) ${warning.code ? `[${warning.code}] ` : ""}${warning}`;
    call("print", "stderr", `${[line, warning.detail].filter(Boolean).join("\n")}\n`);
    nextTick(() => emit("warning", warning));
  },
  exit(code?: unknown): never {
    exit(code);
    // The code may catch this, but the worker now refuses its calls and interrupts it.
    throw new Error("The process has exited.");
  },
  [Symbol.toStringTag]: "process",
});

Object.defineProperty(process, "stdin", {
  configurable: true,
  get: () => (stdin ??= openInput()),
});

export function startProcess({ argv, execArgv = [], env }: Launch): void {
  resetLifecycle();
  process.argv = [EXEC_PATH, ...argv];
  process.execArgv = execArgv;
  Object.assign(process.env, env);
  startedAt = now();
  stdin = undefined;
}

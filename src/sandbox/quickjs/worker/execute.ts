import { errors } from "quickjs-emscripten-core";
import { messageOf } from "../../../base/failure";
import { folderPath, WORKSPACE_ROOT } from "../../../workspace/paths";
import type { Stream } from "../protocol";
import { type Data, type Handlers, type Launch, NO_TIMER, type SystemCalls } from "../system-calls";
import { builtins } from "./builtins";
import { chartCalls } from "./chart-calls";
import type { RunChild } from "./child";
import { childCalls } from "./children";
import { type Engine, type EngineHooks, startEngine } from "./engine";
import { errorReport } from "./error-report";
import { asData, asInteger, asText, GuestError } from "./guest-error";
import { HostCalls } from "./host-calls";
import { imageCalls } from "./images/calls";
import { resolver } from "./resolve";
import type { Run } from "./run";
import { services } from "./services";
import { Sources } from "./sources";
import { sqliteCalls } from "./sqlite-calls";
import type { Difference } from "./start-heap";
import { tableCalls } from "./table-calls";

/** How long a busy guest may keep the worker's own events, such as host replies, waiting. */
const MAX_BUSY_MS = 20;
/** A request of 2 GB or more fails before the memory is asked to grow. */
const OUT_OF_MEMORY = "InternalError: out of memory";
const NO_ROOM_FOR_ROWS =
  "The table's rows do not fit beside the variables. Set large ones to null, or read less with the options columns, offset and limit.\n";

/** A run's code, or one `node` command. */
export interface Process extends Launch {
  code?: string;
  cwd: string;
  /** Gives standard input. */
  read?(): Uint8Array<ArrayBuffer>;
  /** Takes the output. Without it, the output is the run's own. */
  write?(stream: Stream, data: Data): void;
  /** Ends the process the next time that it waits. */
  signal?: AbortSignal;
  /** Ends it even if it is busy. On the clock of `performance.now`. */
  deadline?: number;
  /** The sources of more built-in modules, which hide packages of the same name. */
  modules?: Record<string, string>;
  /** Takes what the process tells, which it otherwise prints or keeps to itself. */
  onMessage?(message: unknown): void;
  /** What a fresh instance starts with. */
  heap?: Difference;
  /** Runs the commands that it starts. */
  runChild?: RunChild;
}

export interface Exit {
  exitCode: number;
  /** The instance, if it is fit to run more code. */
  engine?: Engine;
}

/** Runs a process to its end, in the given instance or a fresh one. */
export async function execute(run: Run, process: Process, engine?: Engine): Promise<Exit> {
  const { output, job } = run;
  const hostCalls = new HostCalls(run.post);
  const sources = new Sources(run.tree, process.code, process.modules);
  const resolve = resolver(run.tree);
  const databases = sqliteCalls(run, {
    isLasting: process.echo === "if_silent",
    heapBytes: () => engine?.memory.buffer.byteLength ?? 0,
    shouldInterrupt: (): boolean => hooks.shouldInterrupt(),
    callBack: (json) => engine?.callBack(json),
  });
  const tables = tableCalls(run, hostCalls, databases.connectionOf);
  const write = process.write ?? run.print.bind(run);
  let { read, cwd } = process;
  let hasPrinted = false;
  let exitCode: number | undefined;
  const hasEnded = () => exitCode !== undefined || run.stopped;

  function readInput(): Uint8Array<ArrayBuffer> {
    const input = read?.() ?? new Uint8Array();
    read = undefined;
    return input;
  }

  function print(stream: Stream, data: Data): void {
    hasPrinted = true;
    write(stream, data);
  }

  const children = childCalls(run, {
    hostCalls,
    runChild: process.runChild,
    suspend: (work) => engine?.suspend(work),
    read: readInput,
    unread(bytes) {
      read = () => bytes;
    },
    write: print,
  });

  function report(description: string, stack = ""): void {
    if (description === OUT_OF_MEMORY) run.exceed("memory");
    write("stderr", errorReport(description, stack, sources));
  }

  const handlers: Handlers<SystemCalls> = {
    ...run.files,
    ...services(job.limits.memoryBytes),
    ...tables.handlers,
    ...databases.handlers,
    ...chartCalls(run, hostCalls),
    ...imageCalls(job.limits.memoryBytes, hostCalls),
    ...children.handlers,
    resolve: (name, ...rest) =>
      Object.hasOwn(process.modules ?? {}, asText(name)) ? `node:${name}` : resolve(name, ...rest),
    versions: (paths) => [paths].flat().map((path) => sources.version(asText(path))),
    builtinNames: () => [...builtins.keys()],
    launch: () => ({
      file: process.file,
      echo: process.echo,
      argv: process.argv,
      execArgv: process.execArgv,
      env: process.env,
      hostNames: job.hostNames,
    }),
    cwd: () => cwd,
    chdir(path) {
      run.files.stat(`${asText(path)}/`, "chdir");
      const folder = folderPath(asText(path).startsWith("/") ? asText(path) : `${cwd}/${path}`);
      cwd = folder ? `${WORKSPACE_ROOT}/${folder}` : WORKSPACE_ROOT;
    },
    readInput,
    print: (stream, data) => print(stream === "stderr" ? "stderr" : "stdout", asData(data)),
    tell(message) {
      process.onMessage?.(message);
      return process.onMessage !== undefined;
    },
    hasPrinted: () => hasPrinted,
    heapBytes: () => engine?.memory.buffer.byteLength ?? 0,
    callHost(name, json) {
      output.flushIfDue();
      return hostCalls.start(asText(name), json === null ? undefined : asText(json));
    },
    takeHostReply: () => hostCalls.takeReply(),
    report: (description, stack) => report(asText(description), asText(stack)),
    exit(code) {
      exitCode = asInteger(code) & 255;
    },
  };

  const hooks: EngineHooks = {
    call(name, args) {
      if (hasEnded()) throw new GuestError("The run has ended.");
      if (!Object.hasOwn(handlers, name)) throw new GuestError("Unknown system call.");
      run.cwd = cwd;
      return handlers[name as keyof SystemCalls](...args.slice(0, 3));
    },
    source: (name, kind) => sources.compiled(name, kind),
    shouldInterrupt() {
      output.flushIfDue();
      if (process.deadline && performance.now() >= process.deadline) exitCode ??= 143;
      return hasEnded();
    },
    onOutOfMemory() {
      if (tables.isDelivering()) run.print("stderr", NO_ROOM_FOR_ROWS);
      run.exceed("memory");
    },
  };

  async function loop(engine: Engine): Promise<void> {
    let restedAt = performance.now();
    let wasIdle = false;
    await engine.enter("start");
    while (!hasEnded()) {
      const waitMs = await engine.enter("step");
      if (hasEnded()) return;
      const isIdle = waitMs === NO_TIMER && !hostCalls.pending;
      const hasEvents = hostCalls.pending || process.signal;
      if (isIdle) await engine.enter(wasIdle ? "finish" : "beforeExit");
      else if (waitMs !== 0 || (hasEvents && performance.now() - restedAt > MAX_BUSY_MS)) {
        const delays = [waitMs, output.dueInMs ?? NO_TIMER].filter((ms) => ms >= 0);
        await hostCalls.wait(delays.length > 0 ? Math.min(...delays) : undefined, process.signal);
        if (process.signal?.aborted) exitCode = 143;
        restedAt = performance.now();
      }
      wasIdle = isIdle;
    }
  }

  run.hostCalls.add(hostCalls);
  try {
    engine ??= await startEngine(run.wasm, job, hooks, process.heap);
    engine.hooks = hooks;
    await loop(engine).catch((error) => {
      // `process.exit` unwinds the guest with an error.
      if (!(hasEnded() && error instanceof errors.QuickJSUnwrapError)) throw error;
    });
    return { exitCode: exitCode ?? 1, engine: engine.discardJobs() ? engine : undefined };
  } catch (error) {
    // Deep nesting overflows the worker's own stack, and code can break the runtime.
    if (!hasEnded())
      report(`${error instanceof Error ? error.name : "Error"}: ${messageOf(error)}`);
    return { exitCode: exitCode ?? 1 };
  } finally {
    hostCalls.abandon();
    databases.closeAll();
    run.hostCalls.delete(hostCalls);
    await children.killAll();
  }
}

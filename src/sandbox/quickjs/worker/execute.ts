import { messageOf } from "../../../base/failure";
import type { FileTree } from "../file-tree";
import type { Excess, FromWorker, Job, Stream } from "../protocol";
import { CODE_FILE, type Handlers, NO_TIMER, type SystemCalls } from "../system-calls";
import { builtins } from "./builtins";
import { CompileError, compile } from "./compile";
import { type Engine, startEngine, wrapBundle } from "./engine";
import { errorReport } from "./error-report";
import { fileCalls } from "./file-calls";
import { asData, asInteger, asText, GuestError } from "./guest-error";
import type { HostCalls } from "./host-calls";
import { Output } from "./output";
import { services } from "./services";

/** How long a busy guest may keep host replies from arriving. */
const MAX_BUSY_MS = 20;
/** A request of 2 GB or more fails before the memory is asked to grow. */
const OUT_OF_MEMORY = "InternalError: out of memory";

interface Surroundings {
  engine: WebAssembly.Module;
  tree: FileTree;
  hostCalls: HostCalls;
  post(message: FromWorker): void;
}

/** Runs code in a fresh instance. Gives its exit code, or nothing if it passed a limit. */
export async function execute(job: Job, surroundings: Surroundings): Promise<number | undefined> {
  const { tree, hostCalls, post } = surroundings;
  const output = new Output(job.limits.outputBytes, (batch) => post({ type: "output", batch }));
  let ending: { exitCode?: number } | undefined;

  // The page is told at once, because the guest may never give control back.
  function exceed(limit: Excess): void {
    if (ending) return;
    ending = {};
    output.flush();
    post({ type: "exceeded", limit });
  }

  function print(stream: Stream, text: string): void {
    if (!output.write(stream, text)) exceed("printed");
  }

  function fail(description: string, stack = "", line = 0): void {
    if (description === OUT_OF_MEMORY) exceed("memory");
    if (!ending) print("stderr", errorReport(job.code, { description, stack, line }));
    ending ??= { exitCode: 1 };
  }

  const handlers: Handlers<SystemCalls> = {
    ...fileCalls(tree, () => exceed("written")),
    ...services(),
    names: () => ({ builtins: [...builtins.keys()], host: job.hostNames }),
    print(stream, value) {
      const data = asData(value);
      const text = typeof data === "string" ? data : new TextDecoder().decode(data);
      print(stream === "stderr" ? "stderr" : "stdout", text);
    },
    callHost(id, name, json) {
      output.flushIfDue();
      hostCalls.start(asInteger(id), asText(name), json === null ? undefined : asText(json));
    },
    takeHostReply: () => hostCalls.takeReply(),
    fail: (description, stack, line) => fail(asText(description), asText(stack), asInteger(line)),
    exit(code) {
      ending = { exitCode: asInteger(code) & 255 };
    },
  };

  async function loop(engine: Engine): Promise<void> {
    let restedAt = performance.now();
    while (!ending) {
      const waitMs = engine.step();
      if (waitMs === NO_TIMER && !hostCalls.pending) return engine.finish();
      if (waitMs === 0 && !(hostCalls.pending && performance.now() - restedAt > MAX_BUSY_MS))
        continue;
      output.flushIfDue();
      const delays = [waitMs, output.dueInMs ?? NO_TIMER].filter((ms) => ms >= 0);
      await hostCalls.wait(delays.length > 0 ? Math.min(...delays) : undefined);
      restedAt = performance.now();
    }
  }

  try {
    const program = compile(job.code);
    const engine = await startEngine(surroundings.engine, job.limits.memoryBytes, {
      call(name, args) {
        if (ending) throw new GuestError("The run has ended.");
        if (!Object.hasOwn(handlers, name)) throw new GuestError("Unknown system call.");
        return handlers[name as keyof SystemCalls](...args.slice(0, 3));
      },
      source: (name) => (name === CODE_FILE ? program : wrapBundle(asText(builtins.get(name)))),
      shouldInterrupt() {
        output.flushIfDue();
        return ending !== undefined;
      },
      onOutOfMemory: () => exceed("memory"),
    });
    await loop(engine);
  } catch (error) {
    // Deep nesting overflows the worker's own stack, and lands here too.
    const name = error instanceof Error ? error.name : "Error";
    fail(`${name}: ${messageOf(error)}`, "", error instanceof CompileError ? error.line : 0);
  }
  output.flush();
  return ending ? ending.exitCode : 1;
}

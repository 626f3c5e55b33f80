import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import runtimeSource from "../guest/runtime.ts?guest";
import type { Job } from "../protocol";
import { type EngineExports, limitCallStack, type Suspend } from "./call-stack";
import { entrance } from "./entrance";
import { GuestError } from "./guest-error";
import { newText } from "./new-text";
import { trackRejections } from "./rejections";
import { type Difference, evaluateOrRestore, writeDifference } from "./start-heap";

const PAGE_BYTES = 64 * 1024;
const INITIAL_BYTES = 256 * PAGE_BYTES;
/** Emscripten asks for less spare room each time, and then lets the allocation fail. */
const GROW_ATTEMPTS = 3;
const JOBS_PER_BATCH = 100;
const MAX_DISCARDED_JOBS = 10_000;

/** What an instance reaches the outside through. Each process brings its own. */
export interface EngineHooks {
  /** Carries out a system call. */
  call(name: string, args: unknown[]): unknown;
  /** The text of a script that the guest asks to have evaluated, to "import" or to "require". */
  source(name: string, kind: string): string;
  /** Called often while the guest computes. True interrupts it. */
  shouldInterrupt(): boolean;
  onOutOfMemory(): void;
}

/** The functions that `guest/runtime.ts` exports. */
type Entry = "start" | "step" | "ticks" | "beforeExit" | "finish" | "rejected";

export interface Engine {
  hooks: EngineHooks;
  readonly memory: WebAssembly.Memory;
  /** Calls the guest, runs the promise jobs and ticks after that, and hands it what they left unhandled. */
  enter(entry: Entry): Promise<number>;
  suspend: Suspend;
  /** Calls the guest from inside a system call. Gives nothing if it throws. */
  callBack(json: string): string | undefined;
  /** Gets rid of the jobs of a process that has ended. False if they will not end. */
  discardJobs(): boolean;
}

/** Gives a guest bundle the names that `guest/bridge.ts` declares. */
export function wrapBundle(source: string): string {
  return `(function (bridge, require, module, setImmediate) {${source}\nreturn module.exports; })`;
}

/**
 * A QuickJS instance with our runtime in it. Drop it when done: disposal can abort the wasm.
 * Any instance's `heap` fits any other, because what points into the memory from outside (handles,
 * the bridge's functions and the rejection tracker) is made here, alike each time, and kept for good.
 */
export async function startEngine(
  wasmModule: WebAssembly.Module,
  { limits, keepsHeaps }: Job,
  hooks: EngineHooks,
  heap?: Difference,
): Promise<Engine> {
  let isOutOfMemory = false;
  // Growing it later would go unnoticed by Emscripten.
  const memory = cappedMemory(heap?.bytes ?? INITIAL_BYTES, limits.memoryBytes, () => {
    isOutOfMemory = true;
    engine.hooks.onOutOfMemory();
  });
  const { context, exports } = await instantiate(wasmModule, memory, () => isOutOfMemory);
  const { runtime } = context;
  const takeRejection = trackRejections(context, memory, exports.table);

  const guest = entrance(context);

  async function callGuest(entry: Entry, args: QuickJSHandle[] = []): Promise<number> {
    const target = context.getProp(entries, entry);
    try {
      return await guest.call(target, args);
    } finally {
      if (!isOutOfMemory) for (const handle of [target, ...args]) handle.dispose();
    }
  }

  const engine: Engine = {
    hooks,
    memory,
    suspend: (work) => suspend(work),
    callBack(json) {
      const handles = [context.getProp(entries, "callBack"), newText(context, json)] as const;
      const result = context.callFunction(handles[0], context.undefined, handles[1]);
      const answer = result.error ? undefined : context.getString(result.value);
      for (const handle of [...handles, result]) handle.dispose();
      return answer;
    },
    async enter(entry) {
      const result = await callGuest(entry);
      while (!engine.hooks.shouldInterrupt()) {
        if (runtime.hasPendingJob()) await guest.runJobs(JOBS_PER_BATCH);
        else if ((await callGuest("ticks")) === 0) {
          const rejection = takeRejection();
          if (!rejection) break;
          await callGuest("rejected", rejection);
        }
      }
      return result;
    },
    // QuickJS cannot drop a job, so they run, with every system call refused.
    discardJobs() {
      runtime.executePendingJobs(MAX_DISCARDED_JOBS).dispose();
      for (let rejection = takeRejection(); rejection; rejection = takeRejection()) {
        for (const handle of rejection) handle.dispose();
      }
      return !runtime.hasPendingJob();
    },
  };

  const suspend = limitCallStack(runtime, exports);
  runtime.setInterruptHandler(() => engine.hooks.shouldInterrupt());
  const module = context.newObject();
  const bundleArguments = [newBridge(context, engine), context.undefined, module];
  evaluateOrRestore(context, memory, keepsHeaps, () => {
    const bundle = context.evalCode(wrapBundle(runtimeSource), "<runtime>", 0).unwrap();
    context.callFunction(bundle, context.undefined, bundleArguments).unwrap();
  });
  const entries = context.getProp(module, "exports");
  if (heap) writeDifference(context, memory, heap);
  return engine;
}

async function instantiate(
  wasmModule: WebAssembly.Module,
  wasmMemory: WebAssembly.Memory,
  isOutOfMemory: () => boolean,
) {
  const exports = Promise.withResolvers<WebAssembly.Exports>();
  function instantiateWasm(
    imports: WebAssembly.Imports,
    use: (instance: WebAssembly.Instance) => void,
  ) {
    const instance = new WebAssembly.Instance(wasmModule, unwindingWhen(isOutOfMemory, imports));
    exports.resolve(instance.exports);
    use(instance);
    return instance.exports;
  }
  const wasm = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmMemory, emscriptenModule: { instantiateWasm } }),
  );
  return {
    context: wasm.newContext(),
    exports: (await exports.promise) as unknown as EngineExports,
  };
}

/**
 * After a failed allocation QuickJS can read outside its memory, and in Chromium that can crash the
 * tab. Emscripten catches what `grow` throws, so its caller throws.
 */
function unwindingWhen(
  isOutOfMemory: () => boolean,
  imports: WebAssembly.Imports,
): WebAssembly.Imports {
  const guarded = (value: WebAssembly.ImportValue): WebAssembly.ImportValue =>
    typeof value !== "function"
      ? value
      : (...args: unknown[]): unknown => {
          const result: unknown = value(...args);
          if (isOutOfMemory()) throw new WebAssembly.RuntimeError("out of memory");
          return result;
        };
  return Object.fromEntries(
    Object.entries(imports).map(([module, members]) => [
      module,
      Object.fromEntries(Object.entries(members).map(([name, value]) => [name, guarded(value)])),
    ]),
  );
}

/** QuickJS's own limit misses large allocations, and the guest could catch its error. */
function cappedMemory(
  initialBytes: number,
  maxBytes: number,
  onOutOfMemory: () => void,
): WebAssembly.Memory {
  const maximum = Math.floor(maxBytes / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: initialBytes / PAGE_BYTES, maximum });
  const grow = memory.grow.bind(memory);
  let refusals = 0;
  memory.grow = (pages) => {
    try {
      const previous = grow(pages);
      refusals = 0;
      return previous;
    } catch (error) {
      if (++refusals === GROW_ATTEMPTS) onOutOfMemory();
      throw error;
    }
  };
  return memory;
}

/** The guest's only way out. `guest/bridge.ts` is the other half. */
function newBridge(context: QuickJSContext, engine: Engine): QuickJSHandle {
  // A raw string ends at a NUL, so only text without one can skip the cost of JSON.
  function toGuest(value: unknown): QuickJSHandle {
    if (value === undefined) return context.undefined;
    if (typeof value === "string" && !value.includes("\0")) return newText(context, value);
    if (value instanceof Uint8Array) return context.newArrayBuffer(value.slice().buffer);
    return envelope({ value });
  }

  function envelope(content: object): QuickJSHandle {
    const handle = context.newObject();
    context.newString(JSON.stringify(content)).consume((json) => {
      context.defineProp(handle, "json", { value: json });
    });
    return handle;
  }

  const call = context.newFunction("call", (name, json, bytes) => {
    const args: unknown = JSON.parse(context.getString(json));
    if (!Array.isArray(args)) throw new GuestError("Expected a list of arguments.");
    if (bytes) args.push(context.getArrayBuffer(bytes).consume(({ value }) => value.slice()));
    try {
      return toGuest(engine.hooks.call(context.getString(name), args));
    } catch (error) {
      if (!(error instanceof GuestError)) throw error;
      return envelope({ error: { message: error.message, details: error.details } });
    }
  });
  const load = context.newFunction("load", (handle, kind) => {
    const name = context.getString(handle);
    return context.evalCode(engine.hooks.source(name, context.getString(kind)), name, 0);
  });
  const peek = context.newFunction("peek", (promise) => {
    const state = context.getPromiseState(promise);
    const result = context.newObject();
    if (state.type === "pending" || ("notAPromise" in state && state.notAPromise)) return result;
    const value = state.type === "rejected" ? state.error : state.value;
    value.consume((value) => context.defineProp(result, state.type, { value }));
    return result;
  });

  const bridge = context.newObject();
  context.setProp(bridge, "call", call);
  context.setProp(bridge, "load", load);
  context.setProp(bridge, "peek", peek);
  return bridge;
}

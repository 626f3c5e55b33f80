import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import runtimeSource from "../guest/runtime.ts?guest";
import { GuestError } from "./guest-error";

const PAGE_BYTES = 64 * 1024;
const INITIAL_PAGES = 256;
/** With more, the worker's own stack runs out before QuickJS notices. */
const STACK_BYTES = 128 * 1024;
/** Emscripten asks for less spare room each time, and then lets the allocation fail. */
const GROW_ATTEMPTS = 3;
const JOBS_PER_BATCH = 100;

export interface EngineHooks {
  /** Carries out a system call. */
  call(name: string, args: unknown[]): unknown;
  /** The text of a script that the guest asks to have evaluated. */
  source(name: string): string;
  /** Called often while the guest computes. True interrupts it. */
  shouldInterrupt(): boolean;
  onOutOfMemory(): void;
}

export interface Engine {
  /** Runs one task and the promise jobs after it. Gives the ms until the next task, or NO_TIMER. */
  step(): number;
  /** Tells the guest that nothing is left to wait for. */
  finish(): void;
}

/** Gives a guest bundle the names that `guest/bridge.ts` declares. */
export function wrapBundle(source: string): string {
  return `(function (bridge, require, module) {${source}\nreturn module.exports; })`;
}

/** A QuickJS instance with our runtime in it. Drop it when done: disposal can abort the wasm. */
export async function startEngine(
  wasmModule: WebAssembly.Module,
  memoryBytes: number,
  hooks: EngineHooks,
): Promise<Engine> {
  const wasmMemory = cappedMemory(memoryBytes, hooks.onOutOfMemory);
  const wasm = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule, wasmMemory }),
  );
  const context = wasm.newContext();
  const { runtime } = context;
  runtime.setMaxStackSize(STACK_BYTES);
  runtime.setInterruptHandler(hooks.shouldInterrupt);

  const entries = context
    .callFunction(
      context.evalCode(wrapBundle(runtimeSource), "<runtime>", 0).unwrap(),
      context.undefined,
      [newBridge(context, hooks), context.undefined, context.newObject()],
    )
    .unwrap();
  const enter = (name: string): number =>
    context
      .callMethod(entries, name)
      .unwrap()
      .consume((result) => context.getNumber(result));

  return {
    step() {
      const waitMs = enter("step");
      while (runtime.hasPendingJob() && !hooks.shouldInterrupt()) {
        runtime.executePendingJobs(JOBS_PER_BATCH).unwrap();
      }
      return waitMs;
    },
    finish: () => void enter("finish"),
  };
}

/** QuickJS's own limit misses large allocations, and the guest could catch its error. */
function cappedMemory(bytes: number, onOutOfMemory: () => void): WebAssembly.Memory {
  const maximum = Math.floor(bytes / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum });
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
function newBridge(context: QuickJSContext, hooks: EngineHooks): QuickJSHandle {
  // A raw string ends at a NUL, so only text without one can skip the cost of JSON.
  function toGuest(value: unknown): QuickJSHandle {
    if (value === undefined) return context.undefined;
    if (typeof value === "string" && !value.includes("\0")) return context.newString(value);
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
      return toGuest(hooks.call(context.getString(name), args));
    } catch (error) {
      if (!(error instanceof GuestError)) throw error;
      return envelope({ error: { message: error.message, details: error.details } });
    }
  });
  const load = context.newFunction("load", (handle) => {
    const name = context.getString(handle);
    return context.evalCode(hooks.source(name), name, 0);
  });

  const bridge = context.newObject();
  context.setProp(bridge, "call", call);
  context.setProp(bridge, "load", load);
  return bridge;
}

import { call } from "./bridge";
import { require } from "./require";

type Method = (...args: unknown[]) => unknown;

const METHODS =
  "on once off emit addListener prependListener prependOnceListener removeListener removeAllListeners listeners rawListeners listenerCount eventNames setMaxListeners getMaxListeners";

/** Objects on which one of those methods was called. The others have no listeners. */
const inUse = new Set<unknown>();
let phase: "running" | "exiting" | "exited" = "running";

/** A prototype with the methods of `EventEmitter`, which loads when one is first called. */
export const lazyEmitter: Record<string, Method> = {};
for (const name of METHODS.split(" ")) {
  lazyEmitter[name] = function (this: unknown, ...args) {
    const { prototype } = require("node:events") as { prototype: typeof lazyEmitter };
    inUse.add(this);
    return prototype[name]?.apply(this, args);
  };
}

/** The part of `process` that has to do with its end. `process.ts` adds the rest. */
export const lifecycle: { exitCode?: unknown } = Object.create(lazyEmitter);

/** For `node:sqlite`. `atExit` comes after the code's own listeners, and lasts from run to run. */
export const hooks: { atExit?(): void; callBack?(json: string): string } = {};

/** Emits an event on `process`. True if anything listened. */
export function emit(event: string, ...args: unknown[]): boolean {
  return inUse.has(lifecycle) && lazyEmitter.emit?.call(lifecycle, event, ...args) === true;
}

export const exitCode = (): number => Number(lifecycle.exitCode) | 0;
export const hasExited = (): boolean => phase === "exited";

export function exit(code?: unknown): void {
  lifecycle.exitCode = code ?? lifecycle.exitCode;
  if (phase === "running") {
    phase = "exiting";
    emit("exit", exitCode());
  }
  hooks.atExit?.();
  call("exit", exitCode());
  phase = "exited";
}

/** Each run is a process of its own, though the instance lasts. */
export function resetLifecycle(): void {
  for (const emitter of inUse) lazyEmitter.removeAllListeners?.call(emitter);
  inUse.clear();
  lifecycle.exitCode = undefined;
  phase = "running";
}

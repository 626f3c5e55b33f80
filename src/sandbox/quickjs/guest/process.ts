import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { Stream } from "../protocol";
import { call } from "./bridge";
import { print } from "./console";
import { nextTick } from "./timers";

export const exitCode = (code: unknown): number => Number(code) | 0;

function writable(stream: Stream) {
  return {
    isTTY: false,
    write(data: unknown, ...rest: unknown[]): boolean {
      print(stream, data instanceof Uint8Array ? data : String(data));
      const callback = rest.at(-1);
      if (typeof callback === "function") nextTick(callback);
      return true;
    },
  };
}

const listeners: Record<string, (() => void)[]> = {};

export const process = {
  listeners: (event: string) => listeners[event] ?? [],
  on(event: string, listener: () => void): void {
    listeners[event] = [...process.listeners(event), listener];
  },
  argv: ["node", `${WORKSPACE_ROOT}/[code]`],
  env: {},
  platform: "linux",
  exitCode: undefined as unknown,
  stdout: writable("stdout"),
  stderr: writable("stderr"),
  cwd: () => WORKSPACE_ROOT,
  nextTick,
  exit(code?: unknown): never {
    call("exit", exitCode(code ?? process.exitCode));
    // The code may catch this, but the worker now refuses its calls and interrupts it.
    throw new Error("The process has exited.");
  },
};

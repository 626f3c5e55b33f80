import type { Limits, SandboxProvider } from "../sandbox";
import { quickjsProvider } from "./provider";
// Not a dynamic import: it is small, and a browser may remember a failed import until a reload.
import { createSandbox } from "./quickjs-sandbox";

/** JavaScript, TypeScript and a shell, in a worker. The worker and the engine load on the first `create`. */
export function quickjs(limits?: Limits): SandboxProvider {
  return quickjsProvider(limits, createSandbox);
}

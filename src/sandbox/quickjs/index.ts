import { formatSize, MAX_FILE_BYTES } from "../../workspace/files";
import { WORKSPACE_ROOT } from "../../workspace/paths";
import { resolveLimits } from "../limits";
import type { Limits, SandboxProvider } from "../sandbox";
// Not a dynamic import: it is small, and a browser may remember a failed import until a reload.
import { createSandbox } from "./quickjs-sandbox";

/** JavaScript and TypeScript in a worker. The worker and the engine load on the first `create`. */
export function quickjs(limits?: Limits): SandboxProvider {
  const resolved = resolveLimits(limits);
  return {
    name: "quickjs",
    label: "QuickJS",
    network: false,
    description: describe(resolved),
    create: (options) => createSandbox(resolved, options?.host ?? {}),
  };
}

function describe({ timeMs, memoryBytes, outputBytes }: Required<Limits>): string {
  return [
    `Runs JavaScript or TypeScript in QuickJS, with top-level await, in ${WORKSPACE_ROOT}.`,
    "It has console, timers, process, Buffer and the modules fs (whole files, no streams) and path.",
    "It has no network, shell, npm packages, Intl or URL, and cannot import workspace files.",
    "Files last between runs; variables do not.",
    `A run may use ${timeMs / 1000} s and ${formatSize(memoryBytes)} of memory,`,
    `print ${formatSize(outputBytes)}, and nest about 600 calls.`,
    `A file may hold ${formatSize(MAX_FILE_BYTES)}.`,
  ].join(" ");
}

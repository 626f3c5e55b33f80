import { loadFailure } from "../../base/failure";
import { requirePage } from "../../base/platform";
import { formatSize, MEGABYTE } from "../../workspace/files";
import { WORKSPACE_ROOT } from "../../workspace/paths";
import { resolveLimits } from "../limits";
import type { Limits, SandboxProvider } from "../sandbox";

const USUAL_MEMORY_BYTES = 1024 * MEGABYTE;

const load = (): Promise<typeof import("./python-sandbox")> =>
  import("./python-sandbox").catch((cause: unknown) => {
    throw loadFailure(cause);
  });

/** CPython on Pyodide, in a worker with an opaque origin and no network. It loads on the first run. */
export function python(limits?: Limits): SandboxProvider {
  requirePage("python()", "Node has no place that isolates Pyodide. Use quickjs().");
  const resolved = resolveLimits({
    ...limits,
    memoryBytes: limits?.memoryBytes ?? USUAL_MEMORY_BYTES,
  });
  return {
    name: "python",
    label: "Python",
    network: false,
    description: describe(resolved),
    create: async (options) => (await load()).createSandbox(resolved, options ?? {}),
    runProgram: async (program, context) => (await load()).runProgram(program, resolved, context),
  };
}

function describe({ timeMs, memoryBytes, outputBytes }: Required<Limits>): string {
  return [
    `It is CPython 3.14 in WebAssembly, in ${WORKSPACE_ROOT}, with top-level await and no network, threads or subprocesses.`,
    "Files and variables last between runs. A run that is stopped changes neither.",
    "A matplotlib figure is saved in the workspace, and shown to you and the user.",
    `A run may use ${timeMs / 1000} s and ${formatSize(memoryBytes)} of memory, and print ${formatSize(outputBytes)}.`,
  ].join(" ");
}

import { loadFailure } from "../base/failure";
import type { RunProgram } from "../sandbox/programs";
import type { SandboxProvider } from "../sandbox/sandbox";

const load = (): Promise<SandboxProvider> =>
  import("../sandbox/python").then(
    ({ python }) => python(),
    (cause: unknown) => Promise.reject(loadFailure(cause)),
  );

/** `python()`, kept off the first screen. `run_python` supplies its description. */
export const PYTHON: SandboxProvider = {
  name: "python",
  label: "Python",
  network: false,
  description: "",
  create: async (options) => (await load()).create(options),
  runProgram: async (...given) => ((await load()).runProgram as RunProgram)(...given),
};

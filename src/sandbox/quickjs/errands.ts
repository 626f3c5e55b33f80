// What the worker asks of the page, since a sandbox has no network and no document.
import type { Exported, ExportRequest } from "../../charts/export-chart";
import type { Installation, InstallRequest } from "../../packages/npm/install";
import type { Packages } from "../../packages/packages";
import type { PipRequest, PipResult } from "../../packages/python/pip-request";
import type { Clock } from "../clock";
import type { ProgramEnding, ProgramRequest, RunProgram, Stream } from "../programs";
import type { HostFunctions, RunResult } from "../sandbox";

/** `news` goes to the worker while the errand is under way. */
export interface Errands {
  python: {
    request: ProgramRequest;
    result: Exclude<ProgramEnding, { failure: unknown }>;
    news: { stream: Stream; bytes: Uint8Array<ArrayBuffer> };
  };
  install: { request: InstallRequest; result: Installation; news: never };
  pip: { request: PipRequest; result: PipResult; news: never };
  exportChart: { request: ExportRequest; result: Exported; news: never };
}

export type ErrandName = keyof Errands;
export type Errand<N extends ErrandName = ErrandName> = {
  [Each in N]: { name: Each; request: Errands[Each]["request"] };
}[N];

export interface ErrandContext<News> {
  /** Aborts when the run ends, or the worker gives the errand up. */
  signal: AbortSignal;
  clock: Clock;
  host: HostFunctions;
  runPython?: RunProgram;
  endRun(result: RunResult): void;
  /** Missing in a run of code, so that a rule for the shell also holds for what reaches a registry. */
  packages?: Packages;
  /** Shown, and no part of the run's result. */
  onProgress(text: string): void;
  tell(news: News): void;
}

type Handlers = {
  [N in ErrandName]: (
    request: Errands[N]["request"],
    context: ErrandContext<Errands[N]["news"]>,
  ) => Promise<Errands[N]["result"]>;
};

function installer({ packages }: ErrandContext<never>): Packages {
  if (packages) return packages;
  throw new Error(
    "Packages are installed by a conversation's shell, and not from within a run of code.",
  );
}

const HANDLERS: Handlers = {
  // The network's time is not the run's.
  install: (request, context) => {
    const { clock, signal, onProgress } = context;
    return clock.without(signal, () => installer(context).install(request, { signal, onProgress }));
  },
  pip: (request, context) => {
    const { clock, signal, onProgress } = context;
    return clock.without(signal, () => installer(context).pip(request, { signal, onProgress }));
  },
  async python(request, { runPython, endRun, tell, ...context }) {
    const onPrint = (stream: Stream, bytes: Uint8Array<ArrayBuffer>) => tell({ stream, bytes });
    const ending = await runPython?.(request, { ...context, onPrint });
    if (ending && !("failure" in ending)) return ending;
    if (ending) endRun(ending.failure);
    throw new Error("Python did not run.");
  },
  exportChart: async (request, { signal }) =>
    (await import("../../charts/export-chart")).exportChart(request, signal),
};

export async function runErrand<N extends ErrandName>(
  { name, request }: Errand<N>,
  context: ErrandContext<Errands[N]["news"]>,
): Promise<Errands[N]["result"]> {
  return HANDLERS[name](request, context);
}

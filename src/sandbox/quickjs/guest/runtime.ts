// The first code in every instance. Keep it small: whatever can wait belongs in `modules/`.
import { call, lendImmediate } from "./bridge";
import { closeGroups, console } from "./console";
import { installLazyGlobals } from "./globals";
import {
  abandonHostCalls,
  awaitsReply,
  deliverHostReply,
  host,
  inTurn,
  nameHostFunctions,
  onReply,
} from "./host";
import { createRequire, createSupport } from "./loader/loader";
import { forgetStaleModules } from "./loader/registry";
import { originals } from "./originals";
import { process, startProcess } from "./process";
import { emit, exitCode, hooks } from "./process-events";
import { finishProgram, startProgram } from "./program";
import { builtinNames, provide, require } from "./require";
import { abandonTimers, runDueTimer, runTask, runTicks, timers } from "./timers";
import { onUnhandledRejection } from "./uncaught";

const loader = { createRequire, createSupport, builtinNames };
export type Loader = typeof loader;
provide("internal/loader", loader);
provide("internal/hooks", hooks);
provide("internal/turns", inTurn);
provide("internal/replies", onReply);
provide("internal/originals", originals);
// Fake timers replace `process.nextTick` too, and streams must go on.
provide(
  "internal/stream-process",
  Object.create(process, { nextTick: { value: process.nextTick } }),
);
lendImmediate(timers.setImmediate);
const zoneSpans = new Map();
provide("internal/zone-spans", zoneSpans);

Object.assign(globalThis, timers, { global: globalThis, console, process, host });

installLazyGlobals(require);

export default {
  /** What differs between sandboxes goes here: the instance may be a copy of another's. */
  start(): void {
    const launch = call("launch");
    abandonTimers();
    abandonHostCalls();
    nameHostFunctions(launch.hostNames);
    closeGroups();
    zoneSpans.clear();
    startProcess(launch);
    runTask(() => {
      forgetStaleModules();
      startProgram(launch);
    });
  },
  /** Runs one task, or gives the time until there is one. */
  step: (): number => (deliverHostReply() ? 0 : runDueTimer(awaitsReply())),
  ticks: runTicks,
  callBack: (json: string) => hooks.callBack?.(json),
  rejected: (reason: unknown, promise: unknown) =>
    runTask(() => onUnhandledRejection(reason, promise)),
  beforeExit: () => runTask(() => emit("beforeExit", exitCode())),
  finish: () => runTask(finishProgram),
};

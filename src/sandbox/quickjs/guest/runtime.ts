// The first code in every instance. Keep it small: whatever can wait belongs in `modules/`.
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { NO_TIMER } from "../system-calls";
import { call } from "./bridge";
import { console } from "./console";
import { installLazyGlobals } from "./globals";
import { awaitsHost, createHost, deliverHostReply } from "./host";
import { process } from "./process";
import { finishProgram, startProgram } from "./program";
import { require } from "./require";
import { runDueTimer, runTask, timers } from "./timers";

const module = { exports: {} };

Object.assign(globalThis, timers, {
  global: globalThis,
  console,
  process,
  host: createHost(call("names").host),
  require: Object.assign(require, { main: module }),
  module,
  exports: module.exports,
  __dirname: WORKSPACE_ROOT,
  __filename: process.argv[1],
});

installLazyGlobals(require);

let started = false;
let wasIdle = false;

function runNext(): number {
  const waitMs = deliverHostReply() ? 0 : runDueTimer();
  const isIdle = waitMs === NO_TIMER && !awaitsHost();
  const isNews = isIdle && !wasIdle;
  wasIdle = isIdle;
  if (isNews) for (const listener of process.listeners("beforeExit")) runTask(listener);
  return isNews ? 0 : waitMs;
}

export default {
  /** Runs one task, or gives the time until there is one. */
  step(): number {
    if (started) return runNext();
    started = true;
    runTask(startProgram);
    return 0;
  },
  finish: () => runTask(finishProgram),
};

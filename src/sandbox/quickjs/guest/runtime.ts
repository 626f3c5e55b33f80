// The first code in every instance. Keep it small: whatever can wait belongs in `modules/`.
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { call } from "./bridge";
import { console } from "./console";
import { installLazyGlobals } from "./globals";
import { createHost, deliverHostReply } from "./host";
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

export default {
  /** Runs one task, or gives the time until there is one. */
  step(): number {
    if (started) return deliverHostReply() ? 0 : runDueTimer();
    started = true;
    runTask(startProgram);
    return 0;
  },
  finish: () => runTask(finishProgram),
};

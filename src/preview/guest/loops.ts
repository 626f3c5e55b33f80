import { LIMITS } from "../app";
import { reportUncaught } from "./console";
import { launch } from "./owner";

/** Reading the clock costs more than most loops' bodies. */
const TURNS_PER_CHECK = 128;

let turnsLeft = 0;
let busySince: number | undefined;

// A message arrives only once the page has had a chance to breathe.
const { port1, port2 } = new MessageChannel();
port1.onmessage = restartClock;

export function restartClock(): void {
  busySince = undefined;
  turnsLeft = 0;
}

/** Called at the top of every loop's body. */
export function turn(): void {
  if (--turnsLeft < 0) check();
}

function check(): void {
  if (busySince === undefined) port2.postMessage(0);
  busySince ??= performance.now();
  if (!launch.frame || performance.now() - busySince < LIMITS.loopMs) {
    turnsLeft = TURNS_PER_CHECK;
    return;
  }
  const error = new RangeError(
    `This loop kept the page busy for ${LIMITS.loopMs / 1000} s and was stopped. Check that it ends, or spread the work over timers.`,
  );
  // The app may catch it.
  reportUncaught(error);
  throw error;
}

// Starts interpreters ahead of need, and ends those that rest. None ever serves two sandboxes.
import { untilAborted } from "../../base/abort";
import { Failure, messageOf } from "../../base/failure";
import { Listeners } from "../../base/listeners";
import { onEndIdle } from "../../base/worker";
import { Interpreter } from "./interpreter";
import type { RuntimeFiles } from "./protocol";
import { forgetRuntime, loadRuntime } from "./runtime";

const MAX_RESTING = 3;
const REST_MS = 15 * 60_000;

const progress = new Listeners<string>();
/** The oldest first, each with the timer that ends it. */
const resting = new Map<Interpreter, ReturnType<typeof setTimeout>>();
let runtime: Promise<RuntimeFiles> | undefined;
let spare: Promise<Interpreter> | undefined;
let spareTimer: ReturnType<typeof setTimeout> | undefined;

onEndIdle.add(() => {
  for (const interpreter of resting.keys()) retire(interpreter);
  endSpare();
});

/** One that has run nothing. A failure is not remembered, so a later try can work. */
export async function takeInterpreter(
  signal: AbortSignal,
  onProgress: (text: string) => void,
): Promise<Interpreter> {
  const taken = spare?.then((each) => (each.ended.aborted ? start() : each), start) ?? start();
  spare = undefined;
  let wasLoading = false;
  const stopListening = progress.add((text) => {
    wasLoading = true;
    onProgress(text);
  });
  try {
    const interpreter = await untilAborted(taken, signal);
    // A call's line shows the last thing that was said.
    if (wasLoading) onProgress("Python is ready.");
    return interpreter;
  } catch (error) {
    if (signal.aborted) keepAsSpare(taken);
    throw error;
  } finally {
    stopListening();
  }
}

/** Called after a run, so that the start does not compete with it. */
export function startSpare(): void {
  if (!spare && runtime) keepAsSpare(start());
}

/** Its variables are stored, so it may be ended at any time. */
export function rest(interpreter: Interpreter): void {
  if (interpreter.ended.aborted) return;
  resting.set(
    interpreter,
    setTimeout(() => retire(interpreter), REST_MS),
  );
  for (const oldest of [...resting.keys()].slice(0, -MAX_RESTING)) retire(oldest);
}

export function wake(interpreter: Interpreter): void {
  clearTimeout(resting.get(interpreter));
  resting.delete(interpreter);
}

export function retire(interpreter: Interpreter): void {
  wake(interpreter);
  interpreter.end();
}

function keepAsSpare(starting: Promise<Interpreter>): void {
  endSpare();
  spare = starting;
  spareTimer = setTimeout(endSpare, REST_MS);
  // Whoever takes it tries again, and hears why not.
  starting.catch(() => {});
}

function endSpare(): void {
  clearTimeout(spareTimer);
  spare?.then(retire, () => {});
  spare = undefined;
}

async function start(): Promise<Interpreter> {
  try {
    runtime ??= loadRuntime((text) => progress.emit(text));
    const files = await runtime;
    const interpreter = new Interpreter();
    await interpreter.boot(files).catch(async (error: unknown) => {
      await forgetRuntime();
      throw error;
    });
    return interpreter;
  } catch (cause) {
    runtime = undefined;
    const message = `Python could not start. ${messageOf(cause)}`;
    throw new Failure("sandbox_unavailable", message, { cause });
  }
}

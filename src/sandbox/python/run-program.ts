import type { Packages } from "../../packages/packages";
import { PIP_LOCK, type Wheels } from "../../packages/python/api";
import type { Content } from "../file-tree";
import { MAX_WRITTEN_BYTES } from "../limits";
import type { ProgramContext, ProgramEnding, ProgramRequest } from "../programs";
import type { Limits } from "../sandbox";
import { startSpare, takeInterpreter } from "./pool";
import { supervise } from "./supervise";

/** What `pip install` has installed. */
export async function lockedWheels(lock: Content, packages: Packages | undefined): Promise<Wheels> {
  if (!packages || !(lock instanceof Uint8Array)) return { wheels: [], problems: [] };
  return (await packages.python()).installed(lock);
}

/** Runs the shell's `python` in an interpreter of its own. */
export async function runProgram(
  { files, ...program }: ProgramRequest,
  limits: Required<Limits>,
  context: ProgramContext,
): Promise<ProgramEnding> {
  const { clock, signal, packages, onProgress } = context;
  const [, lock = null] = files.find(([path]) => path === PIP_LOCK) ?? [];
  const wheels = await lockedWheels(lock, packages);
  const interpreter = await clock.without(signal, () => takeInterpreter(signal, onProgress));
  // Its output may go to a pipe or a file. The shell limits what is printed.
  const wider = { ...limits, outputBytes: MAX_WRITTEN_BYTES };
  const work = { ...wheels, task: { program }, changes: files, limits: wider };
  const { done, result } = await supervise(interpreter, work, context);
  interpreter.end();
  startSpare();
  return done ?? { failure: result };
}

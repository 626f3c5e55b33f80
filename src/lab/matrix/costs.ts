// The other half of the trade-off: what a runner costs, and what it can still do.
import type { Answer } from "../runners/runner";

export type Run = (program: string, given?: Record<string, unknown>) => Promise<Answer>;

const ROUNDS = 3;

/** There are 25,997 primes below 300,000. */
export const PRIMES = { below: 300_000, count: 25_997 };

/** Keyed by the program's file in `programs/`. */
export const PROGRAMS = {
  format: { title: "Parse and format data", gives: "1.234,5" },
  file: { title: "Write a file", gives: "saved" },
  element: { title: "Build HTML elements", gives: "<ul><li></li></ul>" },
  canvas: { title: "Draw on a canvas", gives: "255,0,0,255" },
  wasm: { title: "Run WebAssembly", gives: "object" },
  process: { title: "Start another program", gives: "42" },
};

export type ProgramName = keyof typeof PROGRAMS;

const PROGRAM_NAMES = Object.keys(PROGRAMS) as ProgramName[];

export interface Costs {
  /** From asking for a fresh runner to its first answer. */
  firstStartMs?: number;
  startMs?: number;
  computeMs?: number;
  /** The empty text if it ran, or else why not. */
  programs: Partial<Record<ProgramName, string>>;
}

async function median(measure: () => Promise<number>): Promise<number | undefined> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return times.some(Number.isNaN) ? undefined : times.sort((a, b) => a - b)[ROUNDS >> 1];
}

export async function timeStart(run: Run): Promise<number> {
  const began = performance.now();
  const { got, error } = await run("programs/hello");
  if (got !== "hello") throw new Error(error?.message ?? "It gave no answer.");
  return performance.now() - began;
}

export async function measureCosts(run: Run): Promise<Costs> {
  const startMs = await median(() => timeStart(run));
  const computeMs = await median(async () => {
    const { got, from = 0, to = 0 } = await run("programs/primes", PRIMES);
    return got === PRIMES.count ? to - from : Number.NaN;
  });
  const programs: Costs["programs"] = {};
  for (const name of PROGRAM_NAMES) {
    const { got, error } = await run(`programs/${name}`);
    programs[name] = got === PROGRAMS[name].gives ? "" : (error?.message ?? `It gave ${got}.`);
  }
  return { startMs, computeMs, programs };
}

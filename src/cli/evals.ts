// `fumehood evals`: the built-in cases, through the runner that the app uses.
import { writeFile } from "node:fs/promises";
import { BUILT_IN_CASES, MAX_REPEATS, OpenPlayground, summaryOf } from "../playground";
import type { Trial } from "../storage/eval-records";
import {
  badUsage,
  checkSavePath,
  parseFlags,
  playgroundOptions,
  wholeNumber,
  withKeyAdvice,
} from "./flags";
import { counted, oneLine, print, report } from "./terminal";

/** After this many errors and no other result, the rest would only fail the same way. */
const MAX_FIRST_ERRORS = 3;

const NEED_PYTHON = BUILT_IN_CASES.flatMap(({ id, needsPython }) => (needsPython ? id : []));

export async function evals(args: string[], signal: AbortSignal): Promise<boolean> {
  const { values: flags, positionals } = parseFlags(args, { repeats: { type: "string" } } as const);
  const named = casesNamed(positionals);
  const cases = named.filter((name) => !NEED_PYTHON.includes(name));
  const repeats = wholeNumber("repeats", flags.repeats, MAX_REPEATS) ?? 1;
  const options = playgroundOptions(flags);
  checkSavePath(flags.save);

  const left = named.filter((name) => !cases.includes(name));
  if (left.length > 0) {
    const why = `Not runnable here: ${left.join(", ")}. Python runs only in a browser, so use Evals in the app.`;
    if (cases.length === 0) throw badUsage(why);
    print(why);
  }

  const total = cases.length * repeats;
  const hopeless = new AbortController();
  const finished: Trial[] = [];
  function onTrial(trial: Trial): void {
    finished.push(trial);
    report(`[${finished.length}/${total}] ${trial.case}: ${trial.status}`);
    if (finished.length >= MAX_FIRST_ERRORS && summaryOf(finished).decided === 0) hopeless.abort();
  }

  report(`Running ${counted(total, "trial")} with ${options.model.name}.`);
  const playground = await OpenPlayground.start(options);
  const trials = await playground.evals
    .run({ cases, repeats, onTrial, signal: AbortSignal.any([signal, hopeless.signal]) })
    .finally(() => playground.close());

  printResults(trials, total);
  if (flags.save) await writeFile(flags.save, `${JSON.stringify(trials, null, 2)}\n`);
  return summaryOf(trials).passed === total;
}

function casesNamed(names: readonly string[]): string[] {
  const all = BUILT_IN_CASES.map(({ id }) => id);
  const unknown = names.find((name) => !all.includes(name));
  if (unknown !== undefined)
    throw badUsage(`There is no case ${JSON.stringify(unknown)}. There are: ${all.join(", ")}.`);
  return names.length > 0 ? [...new Set(names)] : all;
}

function printResults(trials: readonly Trial[], total: number): void {
  const width = Math.max(...trials.map((trial) => trial.case.length));
  for (const { case: name, status, steps, reason } of trials) {
    const why = status === "failed" ? `: ${oneLine(reason)}` : "";
    print(`${status.padEnd(6)}  ${name.padEnd(width)}  ${counted(steps, "step")}${why}`);
  }
  const { passed, errors } = summaryOf(trials);
  const notes = [
    `${passed} of ${total} passed`,
    errors > 0 && counted(errors, "error"),
    trials.length < total && `${total - trials.length} not run`,
  ];
  print(`${notes.filter(Boolean).join(", ")}.`);
  const causes = trials.flatMap(({ status, reason }) => (status === "error" ? reason : []));
  for (const cause of new Set(causes)) report(withKeyAdvice(cause));
}

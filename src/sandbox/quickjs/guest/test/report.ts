import { inspect } from "node:util";
import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import { nodeSummary } from "../../test-plan";
import { call } from "../bridge";
import { ownFrames } from "../stack";

const MAX_FRAMES = 5;

export interface Outcome {
  name: string;
  depth: number;
  isSuite: boolean;
  durationMs: number;
  status: "pass" | "fail" | "cancelled";
  /** Missing when only its children failed. */
  failure?: { error: unknown };
  /** A reason, or true. */
  skip?: boolean | string;
  todo?: boolean | string;
  diagnostics: string[];
  /** The stack at its declaration. */
  stack: unknown;
}

const indented = (text: string, depth: number) => text.replace(/^(?=.)/gm, "  ".repeat(depth));

// Not `console.log`, which tests often mock.
const write = process.stdout.write.bind(process.stdout);
const print = (text: string, depth = 0) => write(`${indented(text, depth)}\n`);

/** Node's spec reporter, except that it prints each error once, at the end. */
export class Report {
  readonly #startedAt = performance.now();
  readonly #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  readonly #failures: Outcome[] = [];

  open(name: string, depth: number): void {
    print(`▶ ${name}`, depth);
  }

  add(outcome: Outcome): void {
    const { isSuite, skip, todo, status, failure, depth, diagnostics } = outcome;
    print(headline(outcome), depth);
    for (const message of diagnostics) print(`ℹ ${message}`, depth);
    this.#counts[isSuite ? "suites" : "tests"]++;
    if (!isSuite) this.#counts[skip ? "skipped" : todo ? "todo" : status]++;
    if (failure) this.#failures.push(outcome);
  }

  /** Under `node --test`, the command prints one summary for all files. */
  finish(): void {
    const summary = { counts: this.#counts, failures: this.#failures.map(describeFailure) };
    if (!call("tell", summary)) write(nodeSummary(summary, performance.now() - this.#startedAt));
  }
}

function describeFailure(outcome: Outcome): string {
  const [, place] = /([^(]+:\d+:\d+)\)?$/.exec(ownFrames(outcome.stack)[0]?.slice(7) ?? "") ?? [];
  return [
    place ? `\ntest at ${place.replace(`${WORKSPACE_ROOT}/`, "")}` : "",
    headline(outcome),
    indented(explain(outcome.failure?.error), 1),
  ].join("\n");
}

function headline({ name, durationMs, status, skip, todo }: Outcome): string {
  const symbol = skip ? "﹣" : status === "pass" ? "✔" : "✖";
  const reason = skip || todo;
  const remark = typeof reason === "string" ? reason : skip ? "SKIP" : "TODO";
  return `${symbol} ${name} (${durationMs.toFixed(1)}ms)${reason ? ` # ${remark}` : ""}`;
}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error);
  const code = "code" in error ? ` [${error.code}]` : "";
  const cause = error.cause === undefined ? [] : [`  Caused by: ${error.cause}`];
  const frames = ownFrames(error.stack).slice(0, MAX_FRAMES);
  return [`${error.name}${code}: ${error.message.trimEnd()}`, ...frames, ...cause].join("\n");
}

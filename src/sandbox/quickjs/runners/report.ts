import { structuredPatch } from "diff";
import path from "path-browserify";
import type { Failure, Status, TestMessage } from "../test-plan";
import { errorReport } from "../worker/error-report";
import type { Project } from "./project";

const MARKS: Record<Status, string> = { passed: "✓", failed: "✕", skipped: "○", todo: "✎" };
const MAX_MESSAGE_LINES = 100;
const MAX_DIFF_EDITS = 2000;

type Counts = Record<string, number>;
interface FileReport {
  tests: Counts;
  listing: string[];
  failures: string[];
}

const newCounts = (): Counts => ({ failed: 0, passed: 0, skipped: 0, todo: 0 });
const total = (counts: Counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);
const indented = (text: string) => text.replace(/^(?=.)/gm, "    ");

function add(counts: Counts, more: Counts): void {
  for (const [name, count] of Object.entries(more)) counts[name] = (counts[name] ?? 0) + count;
}

const listed = (counts: Counts): string[] =>
  Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));

/** The one report of all three runners. */
export class Report {
  readonly files = newCounts();
  readonly tests = newCounts();
  #otherFailures = 0;
  readonly #snapshots: Counts = {};
  readonly #startedAt = performance.now();
  /** The files that have not been printed. */
  readonly #open = new Map<string, FileReport>();

  constructor(
    private readonly project: Project,
    private readonly isVerbose: boolean,
  ) {}

  add(message: TestMessage): void {
    if (message.type === "end") add(this.#snapshots, message.snapshots ?? {});
    if (message.type !== "test" && message.type !== "error") return;
    const file = this.#open.get(message.file) ?? { tests: newCounts(), listing: [], failures: [] };
    this.#open.set(message.file, file);
    const title = message.type === "test" ? message.names.join(" › ") : message.title;
    if (message.type === "test") {
      add(file.tests, { [message.status]: 1 });
      if (this.isVerbose) file.listing.push(`  ${MARKS[message.status]} ${title}\n`);
    }
    if (message.failures.length === 0) return;
    if (message.type === "error") this.#otherFailures++;
    const details = new Set(message.failures.map((failure) => this.#explain(failure)));
    file.failures.push(`\n  ● ${title}\n\n${[...details].join("\n")}`);
  }

  fail(file: string, title: string, message: string): void {
    this.add({ type: "error", file, title, failures: [{ message, stack: "" }] });
  }

  has(file: string): boolean {
    return this.#open.has(file);
  }

  /** The text for the files since the last call, or for the one that is named. */
  take(only?: string): string {
    const taken = [...this.#open].filter(([name]) => only === undefined || name === only);
    const texts = taken.map(([name, { tests, listing, failures }]) => {
      this.#open.delete(name);
      const status = failures.length > 0 ? "failed" : tests.passed ? "passed" : "skipped";
      add(this.tests, tests);
      if (name) add(this.files, { [status]: 1 });
      else add(this.files, { failed: Number(status === "failed") });
      const word = status.slice(0, 4).toUpperCase();
      const label = name ? path.relative(this.project.files.cwd, name) : "Root hooks";
      const counts = total(tests) > 0 ? ` (${listed(tests).join(", ")})` : "";
      const rest = [...listing, ...failures, failures.length > 0 ? "\n" : ""].join("");
      return `${word} ${label}${counts}\n${rest}`;
    });
    return texts.join("");
  }

  summary(): string {
    const withTotal = (counts: Counts) => [...listed(counts), `${total(counts)} total`].join(", ");
    const snapshots = listed(this.#snapshots).join(", ");
    return [
      `\nTest files: ${withTotal(this.files)}\n`,
      `Tests:      ${withTotal(this.tests)}\n`,
      this.#otherFailures > 0 ? `Errors:     ${this.#otherFailures} outside tests\n` : "",
      snapshots && `Snapshots:  ${snapshots}\n`,
      `Time:       ${((performance.now() - this.#startedAt) / 1000).toFixed(2)} s\n`,
    ].join("");
  }

  #explain({ message, stack, expected, actual }: Failure): string {
    const hasBoth = expected !== undefined && actual !== undefined && expected !== actual;
    const lines = [message.trimEnd(), ...(hasBoth ? difference(expected, actual) : [])]
      .join("\n")
      .split("\n");
    const more = lines.splice(MAX_MESSAGE_LINES).length;
    if (more > 0) lines.push(`… and ${more} more lines`);
    const sources = { codeName: undefined, text: (file: string) => this.project.text(file) };
    const frames = errorReport("", stack.replace(/^.*<code>.*$/gm, ""), sources);
    return `${indented(lines.join("\n"))}\n${frames.slice(1)}`;
  }
}

function difference(expected: string, actual: string): string[] {
  const options = { context: 5, maxEditLength: MAX_DIFF_EDITS };
  const patch = structuredPatch("", "", `${expected}\n`, `${actual}\n`, "", "", options);
  const hunks = patch?.hunks.map(({ lines }) => lines.map((line) => `${line[0]} ${line.slice(1)}`));
  const lines = hunks?.flatMap((hunk, at) => (at > 0 ? ["  …", ...hunk] : hunk));
  return lines ? ["", "- Expected", "+ Received", "", ...lines] : [];
}

import naturalCompare from "natural-compare";
import type { SnapshotCounts, Update } from "../../test-plan";
import { beside, readText, remove, writeText } from "./files";
import { InlineSnapshots, quoted, withoutIndent } from "./inline-snapshots";

/** A snapshot in the test's own source. It has no text until it is written. */
export interface Inline {
  text?: string;
  /** Of the matcher's call. */
  stack?: string;
}

export interface Mismatch {
  message: string;
  expected?: string;
  actual: string;
}

const unixLines = (text: string) => text.replace(/\r\n?/g, "\n");

/** The snapshots of one test file. Jest and vitest store them alike, but for the first line. */
export class Snapshots {
  readonly #counts = { failed: 0, passed: 0, written: 0, updated: 0, removed: 0, obsolete: 0 };
  readonly #path: string;
  readonly #stored: Record<string, string> = Object.create(null);
  readonly #unused: Set<string>;
  readonly #inline = new InlineSnapshots();
  readonly #counters = new Map<string, number>();
  /** The names that the running try of each test has used. */
  readonly #uses = new Map<unknown, string[]>();
  #isChanged = false;

  constructor(
    file: string,
    private readonly update: Update,
    private header: string,
    /** What of a text counts in a comparison. */
    private readonly essence = (text: string) => text,
  ) {
    this.#path = `${beside(file, "__snapshots__")}.snap`;
    const source = readText(this.#path) ?? "";
    this.header = /^\/\/ \w+ Snapshot v1,.*/.exec(source)?.[0] ?? header;
    new Function("exports", source)(this.#stored);
    this.#unused = new Set(Object.keys(this.#stored));
  }

  /** Counts again from where a test's last try began. */
  startTry(test: unknown): void {
    for (const name of this.#uses.get(test) ?? [])
      this.#counters.set(name, (this.#counters.get(name) ?? 1) - 1);
    this.#uses.set(test, []);
  }

  match(test: unknown, name: string, printed: string, inline?: Inline): Mismatch | undefined {
    const count = (this.#counters.get(name) ?? 0) + 1;
    this.#counters.set(name, count);
    this.#uses.get(test)?.push(name);
    const key = `${name} ${count}`;
    const text = unixLines(printed);
    const actual = text.includes("\n") ? `\n${text}\n` : text;
    if (inline) {
      const expected = inline.text === undefined ? undefined : withoutIndent(inline.text);
      return this.#settle(key, expected, actual, () => this.#inline.add(inline.stack, actual));
    }
    this.#unused.delete(key);
    return this.#settle(key, this.#stored[key], actual, () => {
      this.#stored[key] = actual;
      this.#isChanged = true;
    });
  }

  /** For a snapshot that is a whole file. */
  matchFile(path: string, actual: string): Mismatch | undefined {
    const expected = readText(path);
    const save = () => writeText(path, actual);
    return this.#settle(path, expected && unixLines(expected), unixLines(actual), save);
  }

  /** A test that failed or did not run may still need its snapshots. */
  keep(name: string): void {
    for (const key of this.#unused) if (key.startsWith(name)) this.#unused.delete(key);
  }

  save(): SnapshotCounts {
    this.#inline.save();
    const removes = this.update === "all" && this.#unused.size > 0;
    this.#counts[removes ? "removed" : "obsolete"] = this.#unused.size;
    if (removes) for (const key of this.#unused) delete this.#stored[key];
    if (!removes && !this.#isChanged) return this.#counts;
    const entries = Object.entries(this.#stored)
      .sort(([a], [b]) => naturalCompare(a, b))
      .map(([key, text]) => `exports[${quoted(key)}] = ${quoted(text)};`);
    if (entries.length === 0) remove(this.#path);
    else writeText(this.#path, `${[this.header, ...entries].join("\n\n")}\n`);
    return this.#counts;
  }

  #settle(key: string, expected: string | undefined, actual: string, write: () => void) {
    const isNew = expected === undefined;
    if (!isNew && this.essence(expected) === this.essence(actual)) this.#counts.passed++;
    else if (this.update === "all" || (isNew && this.update === "new")) {
      write();
      this.#counts[isNew ? "written" : "updated"]++;
    } else {
      this.#counts.failed++;
      const message = isNew
        ? `Snapshot \`${key}\` is missing, and none is written in CI. Pass -u to write it.`
        : `Snapshot \`${key}\` mismatched. If the change is right, pass -u.`;
      const bare = (text: string) => text.replace(/^\n(.*)\n$/s, "$1");
      return { message, expected: expected && bare(expected), actual: bare(actual) };
    }
    return undefined;
  }
}

/** The value, with the matchers of `shape` in place of what they matched. */
export function withMatchers(value: unknown, shape: unknown): unknown {
  if (Array.isArray(value) && Array.isArray(shape))
    return value.map((item, at) => (at in shape ? withMatchers(item, shape[at]) : item));
  const isRecord = (item: unknown): item is Record<string, unknown> =>
    typeof item === "object" && item !== null && !Array.isArray(item) && !("$$typeof" in item);
  if (!isRecord(value) || !isRecord(shape)) return shape;
  const merged = Object.keys(shape).map((key) => [key, withMatchers(value[key], shape[key])]);
  return { ...value, ...Object.fromEntries(merged) };
}

interface Layout {
  indent: string;
  spacingOuter: string;
}
interface MockFunction {
  getMockName(): string;
  mock: { calls: unknown[]; results: unknown[] };
}

/** A plugin for either pretty-format. */
export const mockSerializer = {
  test: (value: unknown): boolean => Boolean(Object(value)._isMockFunction),
  serialize<Config extends Layout, Refs>(
    value: MockFunction,
    config: Config,
    indent: string,
    depth: number,
    refs: Refs,
    print: (value: unknown, config: Config, indent: string, depth: number, refs: Refs) => string,
  ): string {
    const name = `[MockFunction${` ${value.getMockName()}`.replace(/^ (jest|vi)\.fn\(\)$/, "")}]`;
    if (value.mock.calls.length === 0) return name;
    const inner = indent + config.indent;
    const parts = (["calls", "results"] as const).map(
      (key) =>
        `${inner}"${key}": ${print(value.mock[key], config, inner, depth, refs)},${config.spacingOuter}`,
    );
    return `${name} {${config.spacingOuter}${parts.join("")}${indent}}`;
  },
};

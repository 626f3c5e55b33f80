import path from "path-browserify";
import picomatch from "picomatch/posix";
import { type NodeSummary, nodeSummary } from "../../test-plan";
import type { Call } from "../system/call";
import type { Files } from "../system/files";

const NAMES = ["*.test", "*-test", "*_test", "test-*", "test", "test/**/*"];
const isTest = picomatch(NAMES.map((name) => `**/${name}.{js,cjs,mjs,ts,cts,mts}`));

type RunFile = (file: string, onMessage: (message: unknown) => void) => Promise<number>;

/** `node --test`: runs each file, prints one summary, and gives the status. */
export async function runTestFiles(call: Call, targets: string[], run: RunFile): Promise<number> {
  const files = findTestFiles(call.files, targets);
  if (files.length === 0)
    throw new Error("No test files found. Name them *.test.js, or put them in test/.");
  const startedAt = performance.now();
  const counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  const failures: string[] = [];
  let hasFailed = false;
  for (const file of files) {
    let told: NodeSummary | undefined;
    const status = await run(file, (message) => {
      told = message as NodeSummary;
    });
    for (const name of Object.keys(counts) as (keyof typeof counts)[])
      counts[name] += told?.counts[name] ?? 0;
    failures.push(...(told?.failures ?? []));
    hasFailed ||= status !== 0;
    if (told && (status === 0 || told.failures.length > 0)) continue;
    // As in Node, a script without tests is itself one, and so is a file that crashes.
    const line = `${status === 0 ? "✔" : "✖"} ${path.relative(call.files.cwd, file)}`;
    await call.print(`${line}\n`);
    counts.tests++;
    counts[status === 0 ? "pass" : "fail"]++;
    if (status !== 0) failures.push(`\n${line}\n  The file exited with code ${status}.`);
  }
  await call.print(nodeSummary({ counts, failures }, performance.now() - startedAt));
  if (hasFailed) return 1;
  if (counts.pass === 0) throw new Error("No test ran, so this run fails.");
  return 0;
}

/** The files that `node --test` runs. A target is a file, a folder to search, or a glob. */
function findTestFiles(files: Files, targets: string[]): string[] {
  const found = (targets.length > 0 ? targets : ["."]).flatMap((target) => {
    const place = files.resolve(target);
    if (files.isFile(place)) return place;
    const isFolder = files.isFolder(place);
    // A folder's own name counts, as it may be "test".
    const base = isFolder ? path.dirname(place) : files.cwd;
    const matches = isFolder ? isTest : picomatch(path.relative(base, place));
    const root = isFolder ? place : files.resolve(picomatch.scan(target).base || ".");
    const names = [...files.walk(root, (name) => !name.endsWith("/node_modules"))].filter(
      (name) => files.isFile(name) && matches(path.relative(base, name)),
    );
    if (!isFolder && names.length === 0) throw new Error(`Could not find '${target}'`);
    return names;
  });
  return [...new Set(found)];
}

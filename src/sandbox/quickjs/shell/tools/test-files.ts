import path from "path-browserify";
import picomatch from "picomatch/posix";
import type { Files } from "../system/files";

const NAMES = ["*.test", "*-test", "*_test", "test-*", "test", "test/**/*"];
const isTest = picomatch(NAMES.map((name) => `**/${name}.{js,cjs,mjs,ts,cts,mts}`));

/** The files that `node --test` runs. A target is a file, a folder to search, or a glob. */
export function findTestFiles(files: Files, targets: string[]): string[] {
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

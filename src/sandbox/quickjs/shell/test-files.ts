import type { IFileSystem } from "just-bash/browser";
import path from "path-browserify";
import picomatch from "picomatch/posix";

const NAMES = ["*.test", "*-test", "*_test", "test-*", "test", "test/**/*"];
const isTest = picomatch(NAMES.map((name) => `**/${name}.{js,cjs,mjs,ts,cts,mts}`));

/** The files that `node --test` runs. A target is a file, a folder to search, or a glob. */
export async function findTestFiles(
  fs: IFileSystem,
  cwd: string,
  targets: string[],
): Promise<string[]> {
  const paths = fs.getAllPaths();
  const found = new Set<string>();
  for (const target of targets.length > 0 ? targets : ["."]) {
    const place = path.resolve(cwd, target);
    const stat = await fs.stat(place).catch(() => undefined);
    if (stat?.isFile) {
      found.add(place);
      continue;
    }
    // A folder's own name counts, as it may be "test".
    const base = stat ? path.dirname(place) : cwd;
    const matches = stat ? isTest : picomatch(path.relative(cwd, place));
    const files = paths.filter((file) => {
      const name = path.relative(base, file);
      const isInside = !stat || file.startsWith(`${place}/`);
      return isInside && !/(^|\/)node_modules\//.test(name) && matches(name);
    });
    if (!stat && files.length === 0) throw new Error(`Could not find '${target}'`);
    for (const file of files) found.add(file);
  }
  return [...found];
}

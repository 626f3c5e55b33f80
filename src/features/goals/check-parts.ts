// A check reads the work, and also its own helpers and cases. This tells the two apart.
import type { Snapshot } from "../../workspace/snapshot";
import { IS_SCRIPT } from "./touched";

/** Narrower than what the user is shown, since work on a file that is put back can never pass. */
export const IS_TEST =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|fixtures?|node_modules)\/|(^|[/._-])(tests?|spec|expected|golden)\.[^/]+$|(^|\/)(test|expected)[_-][^/]+$/i;
const SOUNDS_LIKE_PART = /(^|\/)(assert|assertion|case|harness|helper|matcher)s?\.[^/]+$/i;
const ASSERTS = /["'](node:test|(node:)?assert(\/strict)?)["']/;
const ENDINGS = ["", ".js", ".ts", ".jsx", ".tsx", ".json", "/index.js", "/index.ts"];

export interface CheckFiles {
  /** What serves only the check. */
  parts: string[];
  /** The scripts that it is made of. */
  scripts: string[];
  /** All that it names and that nothing marks as the work, so any of them might do the comparing. */
  imported: string[];
  /** The files that some `text` of `file` names. */
  namedBy(file: string, text: string): string[];
}

export async function partsOfCheck(
  tests: string[],
  objective: string,
  own: Snapshot,
  latest: Snapshot,
): Promise<CheckFiles> {
  const textOf = async (path: string): Promise<string> =>
    isOwnScript(path) ? own.readText(path).catch(() => "") : "";
  const paths = new Set([...(await own.list()), ...(await latest.list())].map(({ path }) => path));
  const namedBy = (path: string, text: string): string[] =>
    text
      .split(/[\s"'`;&|<>()=,]+/)
      .filter((word) => /\w\.\w|\//.test(word))
      .flatMap((word) => [word, beside(path, word)])
      // TypeScript imports a.ts as "a.js".
      .flatMap((name) => [...ENDINGS.map((end) => name + end), name.replace(/js(x?)$/, "ts$1")])
      .filter((name) => paths.has(name));
  const namedIn = async (path: string): Promise<string[]> => namedBy(path, await textOf(path));

  const said = new Set(objective.split(/[^\w-]+/));
  const tested = new Set(tests.filter((path) => !path.includes("node_modules/")).map(stemOf));
  const imported: string[] = [];
  const [check, work] = [new Set(tests), new Set<string>()];
  for (const file of check)
    for (const path of await namedIn(file)) {
      if (check.has(path) || work.has(path)) continue;
      const isSubject = said.has(stemOf(path)) || tested.has(stemOf(path));
      if (!isSubject) imported.push(path);
      const isPart =
        IS_TEST.test(path) ||
        (!isSubject && (SOUNDS_LIKE_PART.test(path) || ASSERTS.test(await textOf(path))));
      (isPart ? check : work).add(path);
    }
  for (const file of work) for (const path of await namedIn(file)) work.add(path);
  // A check is about something, so where nothing else is named, the helper is the work.
  const parts = [...check].filter(
    (path) => IS_TEST.test(path) || (work.size > 0 && !work.has(path)),
  );
  const scripts = [...new Set([...tests, ...parts])].filter(isOwnScript);
  return { parts, scripts, imported, namedBy };
}

const isOwnScript = (path: string): boolean =>
  IS_SCRIPT.test(path) && !path.includes("node_modules/");

const stemOf = (path: string): string => path.replace(/^.*\/|\..*$/g, "");

function beside(file: string, name: string): string {
  const folders = file.split("/").slice(0, -1);
  for (const part of name.split("/")) {
    if (part === "..") folders.pop();
    else if (part !== ".") folders.push(part);
  }
  return folders.join("/");
}

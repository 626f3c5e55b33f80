// Which changes could have made a check pass without the work being done. It goes by names.
import { asObject, type Fields, parseJson } from "../../models/loose-json";
import type { Snapshot } from "../../workspace/snapshot";

export const MAX_LISTED = 50;

const IS_TEST =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|fixtures?|node_modules)\/|(^|[/._-])(test|spec|check|expected)s?[._-][^/]*$/i;
export const IS_SETTINGS =
  /(^|\/)(package\.json|\.npmrc|tsconfig[^/]*\.json|[^/]+\.config\.[^/]+|\.mocharc[^/]*)$/;
export const IS_SCRIPT = /\.([cm]?[jt]sx?|sh)$/;
export const RUNS_PROJECT = /\b(npm|npx|pnpm|yarn|tsc|vitest|jest|mocha)\b/;

export const wordsOf = (text: string): string[] =>
  text.split(/[\s"'`;&|<>()=,]+/).map((word) => word.replace(/^(\.|\/workspace)\//, ""));

export const manifestOf = async (files: Snapshot): Promise<Fields> =>
  asObject(parseJson((await files.readText("package.json").catch(() => "")).trim()));

/** The command, and the npm scripts that it leads to. */
export async function commandsOf(command: string, files: Snapshot): Promise<string[]> {
  const scripts = RUNS_PROJECT.test(command) ? asObject((await manifestOf(files)).scripts) : {};
  const commands = new Set([command]);
  for (const each of commands)
    for (const word of RUNS_PROJECT.test(each) ? wordsOf(each) : [])
      if (Object.hasOwn(scripts, word)) commands.add(String(scripts[word]));
  return [...commands];
}

/** As many as can be shown. */
export const touchedByCheck = async (...given: Parameters<typeof allTouched>): Promise<string[]> =>
  (await allTouched(...given)).slice(0, MAX_LISTED);

export async function allTouched(
  command: string,
  before: Snapshot,
  after: Snapshot,
): Promise<string[]> {
  const runsProject = RUNS_PROJECT.test(command);
  const named = new Set((await commandsOf(command, before)).flatMap(wordsOf));
  const findsTests =
    runsProject || named.has("--test") || [...named].some((word) => IS_TEST.test(word));

  return (await before.diff(after))
    .filter(({ path, before: existed }) => {
      // A file that the command names and that was not there is what the work is to make, unless it is run.
      if (named.has(path)) return existed || IS_SCRIPT.test(path);
      // Where there were no tests, new ones are all that the check has.
      return (findsTests && IS_TEST.test(path)) || (runsProject && IS_SETTINGS.test(path));
    })
    .map(({ path }) => path);
}

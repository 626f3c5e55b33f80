import { loadBundle } from "../../load-bundle";
import type * as Runners from "../../runners/main";
import { NO_COVERAGE } from "../../test-plan";
import type { Call, Tool } from "../system/call";
import { projectFolder, textOf } from "./npm/project";
import { start } from "./start-node";

const INSTALLED =
  /(?:^|\/)node_modules\/(?:\.bin\/|(?:jest|jest-cli|mocha|nyc|c8)\/bin\/|vitest\/)(jest|vitest|_?mocha|nyc|c8|tsx|ts-node)(?:\.m?js)?$/;
/** The options of nyc and c8 that take a value. */
const VALUED =
  /^(-[rxneio]|--(reporter|exclude|include|extension|require|reports?-dir|temp-dir(ectory)?|src|config|nycrc-path|lines|functions|branches|statements))$/;
const COVERAGE_SETTINGS = /^(\.(nyc|c8)rc(\.\w+)?|nyc\.config\.[cm]?js)$/;

/** The tool that stands in for an installed program, which needs more of Node than there is. */
export const testToolAt = (path: string): string | undefined => INSTALLED.exec(path)?.[1];

const runner =
  (name: Runners.RunnerName): Tool =>
  async (call) => {
    const { runTests } = await loadBundle<typeof Runners>(call.caller.machine.run.job.urls.runners);
    call.status = await runTests(name, call, (program) => start(program, call));
  };

/** Whether nyc or c8 would fail a run for too little coverage. */
function checksCoverage({ files }: Call, name: string, options: string[]): boolean {
  const line = options.join(" ");
  if (/--no-check-coverage|--check-coverage[= ]false/.test(line)) return false;
  if (/--(check-coverage|100)\b/.test(line)) return true;
  const folder = projectFolder(files, undefined);
  const [, given] = /(?:--config|--nycrc-path)[= ](\S+)/.exec(line) ?? [];
  const places = files.list(folder).filter((file) => COVERAGE_SETTINGS.test(file));
  const texts = [
    JSON.stringify(JSON.parse(textOf(files, `${folder}/package.json`) ?? "{}")[name]),
    ...places.map((file) => textOf(files, `${folder}/${file}`)),
    given && textOf(files, given),
  ];
  return /(check-?coverage|\b100)["']?\s*:\s*(?!\s|false)/i.test(texts.join());
}

/** Runs the command that it is given, and measures nothing. */
const coverage =
  (name: string): Tool =>
  async (call) => {
    const { args } = call;
    const at = args.findIndex((arg, at) => !arg.startsWith("-") && !VALUED.test(`${args[at - 1]}`));
    const command = at < 0 ? [] : args.slice(at);
    if (/^(|check-coverage|instrument|merge)$/.test(command[0] ?? "")) throw new Error(NO_COVERAGE);
    if (command[0] !== "report") call.status = await call.spawn(command);
    await call.printLines([NO_COVERAGE]);
    if (checksCoverage(call, name, command[0] === "report" ? args : args.slice(0, at)))
      throw new Error(`Not honoured: check-coverage. Run the tests without ${name}.`);
  };

export const testTools: Record<string, Tool> = {
  jest: runner("jest"),
  vitest: runner("vitest"),
  mocha: runner("mocha"),
  _mocha: runner("mocha"),
  nyc: coverage("nyc"),
  c8: coverage("c8"),
};

import path from "path-browserify";
import picomatch from "picomatch/posix";
import fakeTimers from "../guest/runners/fake-timers.ts?guest";
import bundle from "../guest/runners/jest/main.ts?guest";
import { type JestPlan, NO_COVERAGE } from "../test-plan";
import { checkBabel } from "./babel";
import { type Project, patternOf, RUNNER_API, type Session } from "./project";
import { anyOf, readArguments, recordIn, Settings, type Values, words } from "./settings";

const GRAMMAR = {
  aliases: `t=testNamePattern c=config u=updateSnapshot b=bail i=runInBand w=maxWorkers e=expand
    env=testEnvironment coverage=collectCoverage testPathPattern=testPathPatterns watchAll=watch`,
  valued: `testNamePattern config maxWorkers testEnvironment testEnvironmentOptions rootDir preset
    testTimeout testRunner globals moduleNameMapper transform coverageDirectory coverageProvider
    collectCoverageFrom coverageThreshold maxConcurrency outputFile shard seed cacheDirectory
    prettierPath openHandlesTimeout`,
  lists: `roots testMatch testRegex testPathPatterns testPathIgnorePatterns setupFiles
    setupFilesAfterEnv snapshotSerializers moduleDirectories moduleFileExtensions modulePaths
    modulePathIgnorePatterns unmockedModulePathPatterns transformIgnorePatterns projects
    selectProjects reporters coverageReporters coveragePathIgnorePatterns watchPathIgnorePatterns`,
};
const HARMLESS =
  anyOf(`\\$schema cache\\w* colors? coverage\\w+ collectCoverage\\w+ forceCoverageMatch
  detectOpenHandles displayName errorOnDeprecated expand forceExit logHeapUsage maxConcurrency
  maxWorkers noStackTrace notify\\w* openHandlesTimeout prettierPath reporters runInBand
  slowTestThreshold testEnvironmentOptions testURL transformIgnorePatterns useStderr watch\\w+
  worker\\w+ passWithNoTests testLocationInResults`);
const CONFIG_FILES = words("js ts mjs mts cjs cts json").map((type) => `jest.config.${type}`);
/** They only strip types and JSX, and turn imports into `require`. */
const TRANSPILER =
  /(^|\/)(babel-jest|ts-jest|@swc(-node)?\/jest|@sucrase\/jest-plugin|esbuild-jest)(\/|$)/;
const DEFAULTS = {
  testMatch: ["**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)"],
  testPathIgnorePatterns: ["/node_modules/"],
  moduleFileExtensions: words("js mjs cjs jsx ts mts cts tsx json node"),
  moduleDirectories: ["node_modules"],
  coveragePathIgnorePatterns: ["/node_modules/"],
};

async function readConfig(project: Project, given: unknown, env: Session["env"]) {
  const { cwd } = project.files;
  if (typeof given === "string" && given.startsWith("{"))
    return { folder: cwd, config: recordIn(given, "--config") };
  const file = given
    ? path.resolve(cwd, `${given}`)
    : project.findUp([...CONFIG_FILES, "package.json"]);
  if (!file) return { folder: cwd, config: {} };
  const values = await project.settingsIn(file, env, DEFAULTS);
  const config = file.endsWith("/package.json") ? (values.jest ?? {}) : values;
  if (typeof config === "string") return readConfig(project, path.join(file, "..", config), env);
  return { folder: path.dirname(file), config: config as Values };
}

export async function jest(project: Project): Promise<Session> {
  const { values, operands } = readArguments(project.call.args, GRAMMAR);
  const { config: configName, ...options } = values;
  const env = { NODE_ENV: project.call.env.NODE_ENV ?? "test", JEST_WORKER_ID: "1" };
  const { folder, config } = await readConfig(project, configName, env);
  const settings = new Settings({ ...config, ...options });
  const root = path.resolve(folder, settings.text("rootDir") ?? ".");
  const rooted = (text: string) =>
    text.includes("<rootDir>") ? path.normalize(text.replace("<rootDir>", `${root}/`)) : text;
  const list = (name: string, otherwise: string[] = []) => settings.list(name) ?? otherwise;
  const folders = (names: string[]) => names.map((name) => path.resolve(root, rooted(name)));
  const modules = (name: string) =>
    list(name).map((module) => (module.startsWith(".") ? path.join(root, module) : rooted(module)));
  const patterns = (name: string) => list(name).map((text) => text.replace("<rootDir>", root));

  const roots = folders(list("roots", ["."]));
  const regexes = list("testRegex").filter(Boolean);
  const globs = list("testMatch", regexes.length > 0 ? [] : DEFAULTS.testMatch).map(rooted);
  const ignored = [...patterns("testPathIgnorePatterns"), ...patterns("modulePathIgnorePatterns")];
  const types = list("moduleFileExtensions", DEFAULTS.moduleFileExtensions);
  const filters = [...operands, ...list("testPathPatterns")];
  const byPath = settings.flag("runTestsByPath");
  const isChosen = (file: string) =>
    filters.some(
      (filter) =>
        project.files.resolve(filter) === file ||
        (!byPath && RegExp(filter.replace(/^\.\//, `${project.files.cwd}/`), "i").test(file)),
    );
  const isTest = matcherOf(globs);
  const files = [...new Set(roots.flatMap((folder) => project.below(folder)))]
    .filter((file) => isTest(file) || regexes.some((regex) => RegExp(regex).test(file)))
    .filter((file) => types.includes(path.extname(file).slice(1)))
    .filter((file) => !ignored.some((pattern) => RegExp(pattern).test(file)))
    .filter((file) => filters.length === 0 || isChosen(file));

  const isCi = settings.flag("ci", project.isCi);
  const timers = settings.text("timers");
  const common: Omit<JestPlan, "file"> = {
    root,
    roots,
    version: project.version("jest") ?? 30,
    earlySetupFiles: modules("setupFiles"),
    setupFiles: modules("setupFilesAfterEnv"),
    serializers: modules("snapshotSerializers"),
    namePattern: patternOf(settings.text("testNamePattern"), "i"),
    timeoutMs: settings.number("testTimeout") ?? 5000,
    update: settings.flag("updateSnapshot") ? "all" : isCi ? "none" : "new",
    snapshotFormat: settings.record("snapshotFormat"),
    fakeTimers: {
      enableGlobally: timers !== undefined && timers !== "real",
      legacyFakeTimers: timers === "legacy",
      ...settings.record("fakeTimers"),
    },
    globals: settings.flag("injectGlobals", true),
    isSilent: settings.flag("silent"),
    variables: settings.record("globals"),
    resets: words("resetModules clearMocks resetMocks restoreMocks")
      .filter((name) => settings.flag(name))
      .map((name) => name.replace("Mocks", "AllMocks")),
    mapper: Object.entries(settings.record("moduleNameMapper")).map(([pattern, targets]) => [
      pattern,
      [targets].flat().map((target) => rooted(`${target}`)),
    ]),
    modulePaths: folders([...list("modulePaths"), ...list("moduleDirectories")]),
    automock: settings.flag("automock"),
    unmocked: patterns("unmockedModulePathPatterns"),
    transpiles: checkTransforms(settings),
  };

  if (usesBabel(settings)) await checkBabel(project, { settings, env }, root, files);
  if (folders(list("projects")).some((folder) => folder !== root))
    settings.refuse("projects", "Run jest in each project's folder.");
  if (settings.flag("collectCoverage")) {
    if (/[1-9]/.test(JSON.stringify(settings.get("coverageThreshold") ?? "")))
      settings.refuse("coverageThreshold", `${NO_COVERAGE} Run with --coverage=false.`);
    else settings.notes.push(NO_COVERAGE);
  }
  if (!/^$|jest-circus/.test(settings.text("testRunner") ?? "")) settings.refuse("testRunner");
  settings.checkEnvironments(files, (file) => project.text(file), "testEnvironment");
  return {
    settings,
    harmless: HARMLESS,
    plans: files.map((file) => ({ ...common, file })),
    modules: {
      "internal/runner": bundle,
      "internal/fake-timers": fakeTimers,
      "@jest/globals": RUNNER_API,
    },
    env,
    searched:
      [...globs, ...regexes].join(" or ") +
      (filters.length > 0 ? `, and ${filters.join(" or ")}` : ""),
    bail: Number(settings.get("bail") ?? 0),
  };
}

/** As in jest, the last glob that speaks of a file decides. */
function matcherOf(globs: string[]): (file: string) => boolean {
  const rules = globs.map((glob) => {
    const excludes = /^!(?!\()/.test(glob);
    return { excludes, matches: picomatch(glob.slice(Number(excludes)), { dot: true }) };
  });
  return (file) => rules.findLast(({ matches }) => matches(file))?.excludes === false;
}

/** babel-jest is the transform where a project names none. */
const usesBabel = (settings: Settings): boolean =>
  settings.get("transform") === undefined
    ? !settings.text("preset")?.match(/ts-jest(?!.*babel)/)
    : JSON.stringify(settings.get("transform")).includes("babel-jest");

/** True if the project has its imports turned into `require`. */
function checkTransforms(settings: Settings): boolean {
  const preset = settings.text("preset") ?? "";
  const transforms = Object.values(settings.record("transform")).map(
    (entry) => `${[entry].flat()[0]}`,
  );
  if (preset && !TRANSPILER.test(preset)) settings.refuse(`the preset "${preset}"`);
  for (const name of transforms.filter((name) => !TRANSPILER.test(name)))
    settings.refuse(`the transform "${name}"`, "TypeScript, JSX and import work without one.");
  if ([preset, ...transforms].some((name) => name.includes("ts-jest")))
    settings.notes.push("Types are not checked, as ts-jest would. Run tsc for that.");
  const isOff = settings.get("transform") !== undefined && transforms.length === 0 && !preset;
  const isEsm = settings.list("extensionsToTreatAsEsm")?.length || preset.includes("esm");
  return !isOff && !isEsm;
}

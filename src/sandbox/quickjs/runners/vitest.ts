import path from "path-browserify";
import picomatch from "picomatch/posix";
import fakeTimers from "../guest/runners/fake-timers.ts?guest";
import bundle from "../guest/runners/vitest/main.ts?guest";
import { NO_COVERAGE, type Pattern, type VitestPlan } from "../test-plan";
import { envFromFiles } from "./env-files";
import { type Project, patternOf, RUNNER_API, type Session } from "./project";
import { anyOf, isRecord, readArguments, Settings, type Values, words } from "./settings";

const GRAMMAR = {
  aliases: "t=testNamePattern c=config u=update r=root w=watch reporter=reporters",
  valued: `testNamePattern config root dir reporters environment exclude testTimeout hookTimeout retry
    bail pool maxWorkers minWorkers maxConcurrency mode project shard outputFile coverage.provider
    coverage.reporter coverage.include coverage.exclude coverage.reportsDirectory sequence.hooks
    sequence.seed`,
};
const HARMLESS = anyOf(`cache clearScreen color coverage\\..* css deps diff disableConsoleIntercept
  environmentOptions fileParallelism hideSkippedTests includeTaskLocation isolate logHeapUsage
  (max|min)(Workers|Threads) name open pool poolOptions printConsoleTrace run server threads
  slowTestThreshold teardownTimeout watchExclude forceRerunTriggers passWithNoTests benchmark
  onConsoleLog sequence\\.(setupFiles|seed|groupOrder) typecheck\\.(?!enabled|only).* browser\\.(?!enabled).*
  resolve\\.(dedupe|extensions|tsconfigPaths|preserveSymlinks)`);
const THRESHOLD = /^coverage\.(thresholds|lines|functions|branches|statements|100)\b/;
const CONFIG_FILES = ["vitest", "vite"].flatMap((name) =>
  words("ts mts cts js mjs cjs").map((type) => `${name}.config.${type}`),
);
const DEFAULTS = {
  include: ["**/*.{test,spec}.?(c|m)[jt]s?(x)"],
  exclude: ["**/node_modules/**", "**/.git/**"],
};
const EXCLUDED_BEFORE_4 = ["**/dist/**", "**/cypress/**", "**/.{idea,cache,output,temp}/**"];
const RESETS = {
  restoreMocks: "restoreAllMocks",
  mockReset: "resetAllMocks",
  clearMocks: "clearAllMocks",
  unstubEnvs: "unstubAllEnvs",
  unstubGlobals: "unstubAllGlobals",
};

/** Gives the members of these groups the dotted names that they have on the command line. */
function flattened(values: Values): Values {
  const entries = Object.entries(values).flatMap(([name, value]) =>
    /^(sequence|coverage|typecheck|browser|resolve)$/.test(name) && isRecord(value)
      ? Object.entries(value).map(([member, inner]) => [`${name}.${member}`, inner])
      : [[name, value]],
  );
  return Object.fromEntries(entries);
}

export async function vitest(project: Project): Promise<Session> {
  const { cwd } = project.files;
  const { values, operands } = readArguments(project.call.args, GRAMMAR);
  const { config: configName, root: rootName, exclude: alsoExcluded = [], ...options } = values;
  if (/^(bench|related|list|init|typecheck)$/.test(`${operands[0]}`))
    throw new Error(`${operands[0]} is not supported in this sandbox. Use vitest run.`);
  const filters = operands.slice(Number(/^(run|watch|dev)$/.test(`${operands[0]}`)));
  const start = path.resolve(cwd, `${rootName ?? "."}`);
  const file = configName
    ? path.resolve(start, `${configName}`)
    : project.findUp(CONFIG_FILES, start);
  const env = { NODE_ENV: project.call.env.NODE_ENV ?? "test", TEST: "true", VITEST: "true" };
  const vite = file ? await project.settingsIn(file, env, DEFAULTS) : {};
  const { resolve, test, plugins, define } = vite;
  const settings = new Settings({ ...flattened({ resolve, ...Object(test) }), ...options });
  const ownRoot = settings.text("root") ?? vite.root;
  const root = rootName ? start : path.resolve(cwd, `${ownRoot ?? "."}`);
  const version = project.version("vitest") ?? 4;

  const folder = path.resolve(root, settings.text("dir") ?? ".");
  const globs = settings.list("include") ?? DEFAULTS.include;
  const excluded = settings.list("exclude") ?? (version < 4 ? EXCLUDED_BEFORE_4 : []);
  const relative = (glob: unknown) => path.relative(folder, path.resolve(folder, `${glob}`));
  const negated = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const ignore = [...excluded, ...negated, alsoExcluded].flat().map(relative);
  const isTest = picomatch(globs.filter((glob) => !glob.startsWith("!")).map(relative), {
    dot: true,
    ignore: ignore.flatMap((glob) => [glob, `${glob}/**`]),
  });
  const isChosen = (file: string, filter: string) =>
    file.startsWith(path.resolve(cwd, filter)) ||
    relative(file).toLowerCase().includes(filter.toLowerCase());
  const files = project
    .below(folder)
    .filter((file) => isTest(relative(file)))
    .filter((file) => filters.length === 0 || filters.some((filter) => isChosen(file, filter)));

  const modules = (name: string) =>
    (settings.list(name) ?? []).map((name) => project.moduleIn(root, name));
  const namePattern = settings.get("testNamePattern");
  const common: Omit<VitestPlan, "file"> = {
    root,
    version,
    setupFiles: modules("setupFiles"),
    serializers: modules("snapshotSerializers"),
    namePattern: Array.isArray(namePattern)
      ? (namePattern as Pattern)
      : patternOf(settings.text("testNamePattern")),
    timeoutMs: settings.number("testTimeout") ?? 5000,
    hookTimeoutMs: settings.number("hookTimeout") ?? 10_000,
    hookOrder: (settings.text("sequence.hooks") ?? "stack") as VitestPlan["hookOrder"],
    concurrent: settings.flag("sequence.concurrent"),
    maxConcurrency: settings.number("maxConcurrency") ?? 5,
    retry: settings.number("retry") ?? 0,
    allowOnly: settings.flag("allowOnly", !project.isCi),
    ignoresUnhandled: settings.flag("dangerouslyIgnoreUnhandledErrors"),
    provided: settings.record("provide"),
    update: updateOf(settings.get("update"), project.isCi),
    snapshotFormat: settings.record("snapshotFormat"),
    fakeTimers: settings.record("fakeTimers"),
    globals: settings.flag("globals"),
    isSilent: settings.get("silent") === true,
    variables: definitions({ ...Object(define) }, settings),
    resets: Object.entries(RESETS).flatMap(([name, method]) => (settings.flag(name) ? method : [])),
    aliases: [settings.get("alias"), settings.get("resolve.alias")].flatMap(aliasesOf),
  };

  if ((settings.get("coverage") ?? settings.get("coverage.enabled")) === true) {
    if (settings.hasAny(THRESHOLD))
      settings.refuse("coverage.thresholds", `${NO_COVERAGE} Run with --coverage=false.`);
    else settings.notes.push(NO_COVERAGE);
  }
  for (const plugin of [plugins].flat(9).filter(isRecord)) {
    if (plugin.apply !== "build" && (plugin.transform || plugin.load || plugin.resolveId))
      settings.refuse(`the plugin "${plugin.name}"`, "TypeScript and JSX work without one.");
  }
  if (
    /"jsx(Factory|Fragment|ImportSource|Inject)"|"(importSource|pragma)"/.test(
      JSON.stringify([vite.esbuild, vite.oxc]),
    )
  )
    settings.refuse("Vite's options for JSX", "Put them in tsconfig.json.");
  if (project.files.list(root).some((name) => /^vitest\.(workspace|projects)\./.test(name)))
    settings.refuse("vitest.workspace", "Run vitest in each project's folder.");
  if (settings.list("reporters")?.includes("verbose")) settings.isVerbose = true;
  settings.checkEnvironments(files, (file) => project.text(file), "environment");
  const mode = settings.text("mode") ?? "test";
  const fromFiles = envFromFiles(project, settings, vite, [root, mode]);
  const own = Object.entries(settings.record("env")).map(([name, value]) => [name, `${value}`]);
  return {
    settings,
    harmless: HARMLESS,
    plans: files.map((file) => ({ ...common, file })),
    modules: { "internal/runner": bundle, "internal/fake-timers": fakeTimers, vitest: RUNNER_API },
    env: {
      ...env,
      MODE: mode,
      BASE_URL: "/",
      DEV: "1",
      SSR: "1",
      ...fromFiles,
      ...Object.fromEntries(own),
    },
    searched: globs.join(" or ") + (filters.length > 0 ? `, and ${filters.join(" or ")}` : ""),
    bail: settings.number("bail"),
  };
}

function updateOf(given: unknown, isCi: boolean): VitestPlan["update"] {
  if (given === "new" || given === "none") return given;
  return given ? "all" : isCi ? "none" : "new";
}

function aliasesOf(given: unknown): VitestPlan["aliases"] {
  if (Array.isArray(given)) return given.map(({ find, replacement }) => [find, replacement]);
  return Object.entries(Object(given));
}

/** Vite's `define` gives the source text of each value. */
function definitions(define: Values, settings: Settings): Values {
  const values: Values = {};
  for (const [name, text] of Object.entries(define)) {
    try {
      if (name.includes(".")) throw new Error();
      values[name] = typeof text === "string" ? JSON.parse(text) : text;
    } catch {
      // Code is never replaced, so this is undefined as it is.
      if (name !== "import.meta.vitest")
        settings.refuse(`define of ${name}`, "Only a plain name can be defined, as JSON.");
    }
  }
  return values;
}

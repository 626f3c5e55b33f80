// Runs a file of settings, without the packages that such files import only to describe them.
import type { SettingsSource } from "../../test-plan";
import { Loader, resolve } from "./loader";
import { end } from "./outcome";

type Settings = Record<string, unknown>;

const same = (value: unknown) => value;
/** What these do, the sandbox does anyway, or tests do not need. */
const NEEDLESS_PLUGINS =
  /^(@vitejs\/plugin-react(-swc)?|vite-tsconfig-paths|@tailwindcss\/vite|vite-plugin-dts)$/;

const isRecord = (value: unknown): value is Settings =>
  Object.prototype.toString.call(value) === "[object Object]";

function mergeConfig(base: unknown, more: unknown): unknown {
  if (more == null || base == null) return more ?? base;
  if (Array.isArray(base) || Array.isArray(more)) return [base, more].flat();
  if (!isRecord(base) || !isRecord(more)) return more;
  const merged = Object.keys(more).map((key) => [key, mergeConfig(base[key], more[key])]);
  return { ...base, ...Object.fromEntries(merged) };
}

function pathsToModuleNameMapper(paths: Record<string, string[]>, { prefix = "" } = {}) {
  const folder = prefix.replace(/[^/]$/, "$&/");
  const entries = Object.entries(paths).map(([name, targets]) => [
    `^${name.replace(/[$.+?^()[\]{}|\\]/g, "\\$&").replace("*", "(.*)")}$`,
    targets.map((target) => folder + target.replace("*", "$1")),
  ]);
  return Object.fromEntries(entries);
}

function standIns(defaults: Settings): Record<string, object> {
  const vite = { defineConfig: same, defineProject: same, mergeConfig };
  const preset = () => ({ transform: { "^.+\\.tsx?$": "ts-jest" } });
  const esmPreset = () => ({ ...preset(), extensionsToTreatAsEsm: [".ts"] });
  const jest = { defineConfig: same, mergeConfig, defaults };
  return {
    vite,
    "vitest/config": {
      ...vite,
      configDefaults: defaults,
      defaultInclude: defaults.include,
      defaultExclude: defaults.exclude,
      coverageConfigDefaults: { exclude: [] },
    },
    vitest: {},
    jest,
    "jest-config": jest,
    "ts-jest": {
      pathsToModuleNameMapper,
      createDefaultPreset: preset,
      createJsWithTsPreset: preset,
      createDefaultEsmPreset: esmPreset,
      createJsWithTsEsmPreset: esmPreset,
    },
  };
}

function toJson(_key: string, value: unknown): unknown {
  if (value instanceof RegExp) return [value.source, value.flags];
  return typeof value === "function" || value === Infinity ? `${value}`.slice(0, 40) : value;
}

/** What Babel passes to a function of settings. */
const BABEL_API = {
  cache: Object.assign(() => {}, { forever() {}, never() {}, using() {}, invalidate() {} }),
  assertVersion() {},
  caller: (ask: (caller: object) => unknown) => ask({ name: "babel-jest" }),
  env(asked?: string | string[] | ((name: string) => unknown)) {
    const name = process.env.BABEL_ENV ?? process.env.NODE_ENV ?? "development";
    if (typeof asked === "function") return asked(name);
    return asked === undefined ? name : [asked].flat().includes(name);
  },
};

async function run({ file, defaults = {}, json5 }: SettingsSource): Promise<void> {
  const packages = standIns(defaults);
  const isLent = (name: string) => Object.hasOwn(packages, name) || NEEDLESS_PLUGINS.test(name);
  const loader = new Loader({
    transpiles: true,
    resolve: (specifier, from, kind) =>
      isLent(specifier) ? specifier : resolve(specifier, from, kind),
    asset: (id) => (isLent(id) ? { exports: packages[id] ?? (() => []) } : undefined),
  });
  const exports = Object(
    json5 ? Function(`return (${json5}\n)`)() : await loader.import(file, file),
  );
  const given = await (exports.default ?? exports);
  const settings = await (typeof given === "function"
    ? given({ mode: "test", command: "serve", ...BABEL_API })
    : given);
  if (!isRecord(settings)) throw new Error(`${file} exports no settings.`);
  end({ type: "settings", settings: JSON.parse(JSON.stringify(settings, toJson)) });
}

export default { run };

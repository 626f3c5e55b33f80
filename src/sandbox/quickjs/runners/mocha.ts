import path from "path-browserify";
import picomatch from "picomatch/posix";
import { parse as parseYaml } from "yaml";
import bundle from "../guest/runners/mocha/main.ts?guest";
import type { MochaPlan } from "../test-plan";
import { checkBabel } from "./babel";
import { type Project, patternOf, RUNNER_API, type Session } from "./project";
import { anyOf, readArguments, renamed, Settings, type Values, words } from "./settings";

const GRAMMAR = {
  aliases: `g=grep f=fgrep i=invert r=require import=require R=reporter t=timeout timeouts=timeout
    u=ui b=bail s=slow S=sort w=watch c=color C=color A=asyncOnly p=parallel j=jobs O=reporterOption
    n=nodeOption exclude=ignore globals=global reporterOptions=reporterOption
    experimentalLoader=loader`,
  valued: `grep fgrep require reporter timeout ui slow jobs reporterOption nodeOption ignore global
    config package opts extension file spec retries loader watchFiles watchIgnore compilers`,
};
const HARMLESS =
  anyOf(`\\$schema colors? diff exit failZero fullTrace growl inlineDiffs jobs parallel
  reporter reporterOption slow watch\\w+ enableSourceMaps experimental\\w+ trace\\w+ harmony\\w*
  warnings deprecation package opts`);
const CONFIG_FILES = words("cjs js mjs yaml yml jsonc json").map((type) => `.mocharc.${type}`);
/** These add up over the command line and the files. */
const LISTS = /^(require|spec|file|ignore|global|extension|nodeOption)$/;
/** Hooks that strip types, or turn imports into `require`. The sandbox does that itself. */
const TRANSPILER =
  /^(esm$|tsx\b|ts-node\b|tsconfig-paths\/|(@babel\/|babel-(core\/)?|@swc(-node)?\/|sucrase\/|esbuild-|source-map-support\/)register)/;
const UNITS: Values = { ms: 1, s: 1000, m: 60_000 };

async function readSettings(project: Project): Promise<Values> {
  const read = (args: string[]) => {
    const { values, operands } = readArguments(args, GRAMMAR);
    return { ...values, spec: [values.spec ?? [], operands].flat() } as Values;
  };
  const { config, ...options } = read(project.call.args);
  const file =
    config === undefined
      ? project.findUp(CONFIG_FILES)
      : config && project.files.resolve(`${config}`);
  let inFile: Values = {};
  if (typeof file === "string") {
    const isYaml = /\.ya?ml$/.test(file) && project.files.isFile(file);
    inFile = isYaml ? parseYaml(project.text(file)) : await project.settingsIn(file, {});
  }
  const manifest = options.package ?? project.findUp(["package.json"]);
  // Mocha 8 stopped reading this file.
  const hasOpts = options.opts || (project.version("mocha") ?? 8) < 8;
  const opts = hasOpts ? project.text(`${options.opts ?? "test/mocha.opts"}`) : "";
  const sources = [
    read(words(opts.replace(/^#.*/gm, "")).filter(Boolean)),
    project.json(`${manifest}`).mocha,
    inFile,
    options,
  ];
  const merged: Values = {};
  for (const [name, value] of sources.flatMap((source) => renamed(Object(source), GRAMMAR)))
    merged[name] = LISTS.test(name) ? [merged[name] ?? [], value].flat() : value;
  return merged;
}

export async function mocha(project: Project): Promise<Session> {
  const { files } = project;
  const settings = new Settings(await readSettings(project));
  const list = (name: string) => settings.list(name) ?? [];
  const split = (name: string) => list(name).flatMap((text) => text.split(","));
  const types = (settings.list("extension") ? split("extension") : ["js", "cjs", "mjs"]).map(
    (type) => type.replace(/^\.?/, "."),
  );
  const isRecursive = settings.flag("recursive");

  function find(spec: string): string[] {
    const place = files.resolve(spec);
    const file = ["", ...types].map((type) => place + type).find(files.exists);
    if (file && files.isFile(file)) return [file];
    if (!file) {
      const { base, isGlob } = picomatch.scan(place);
      if (!isGlob) return [];
      const matches = picomatch(place);
      return project.below(base).filter((name) => matches(name));
    }
    return project
      .below(place)
      .filter((name) => isRecursive || path.dirname(name) === place)
      .filter((name) => types.some((type) => name.endsWith(type)) && !/\/\.[^/]*$/.test(name));
  }

  const specs = list("spec").length > 0 ? list("spec") : ["test"];
  const isIgnored = picomatch(list("ignore").map((glob) => files.resolve(glob)));
  const found = specs.flatMap((spec) => {
    const names = find(spec);
    if (names.length === 0 && specs.length > 1) settings.notes.push(`No file matches ${spec}.`);
    return names.filter((name) => !isIgnored(name));
  });
  if (settings.flag("sort")) found.sort();

  const hooks = [...list("require"), ...list("loader")];
  hooks.push(...split("compilers").map((pair) => pair.replace(/^\w+:/, "")));
  for (const option of list("nodeOption")) {
    const [, module] = /^(?:require|import|(?:experimental-)?loader)=(.*)/.exec(option) ?? [];
    if (module) hooks.push(module);
    else if (!/^(no-|experimental-|enable-source-maps)/.test(option))
      settings.refuse(`the node option ${option}`);
  }
  if (hooks.some((name) => TRANSPILER.test(name) && name.includes("babel")))
    await checkBabel(project, { settings, env: {} }, files.cwd, found);
  const ui = settings.text("ui") ?? "bdd";
  if (!/^(bdd|tdd|qunit|exports)$/.test(ui)) throw new Error(`the ui "${ui}" is not supported.`);
  const grep = settings.text("grep");
  const [, source = grep, flags] = /^\/(.*)\/([gimy]*)$/.exec(`${grep}`) ?? [];
  const fixed = settings.text("fgrep")?.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const plan: MochaPlan = {
    root: files.cwd,
    files: [...new Set([...list("file").map((name) => files.resolve(name)), ...found])],
    setupFiles: hooks
      .filter((name) => !TRANSPILER.test(name))
      .map((name) => project.moduleIn(files.cwd, name)),
    transpiles: hooks.some((name) => TRANSPILER.test(name) && !name.startsWith("source-map")),
    ui,
    namePattern: patternOf(fixed ?? source, flags),
    invert: settings.flag("invert"),
    timeoutMs: timeoutOf(settings.text("timeout") ?? "2000"),
    retries: settings.number("retries"),
    bail: settings.flag("bail"),
    delay: settings.flag("delay"),
    allowedGlobals: split("global"),
    checks: Object.fromEntries(
      words("checkLeaks asyncOnly forbidOnly forbidPending dryRun").map((name) => [
        name,
        settings.flag(name),
      ]),
    ),
  };
  return {
    settings,
    harmless: HARMLESS,
    plans: found.length > 0 ? [plan] : [],
    modules: { "internal/runner": bundle, mocha: RUNNER_API },
    env: {},
    searched: specs.join(" or "),
  };
}

function timeoutOf(text: string): number {
  if (text === "false") return 0;
  const [, count, unit = "ms"] = /^([\d.]+) ?(ms|s|m)?$/.exec(text) ?? [];
  if (!count) throw new Error(`timeout must be a time, such as 500 or 2s, not ${text}`);
  return Number(count) * Number(UNITS[unit]);
}

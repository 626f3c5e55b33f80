// Babel is not run. This names what a project's settings would have had it do beyond what we do.
import path from "path-browserify";
import type { Project, Session } from "./project";
import { anyOf, type Settings, type Values, words } from "./settings";

const FILES = [
  ...words("js cjs mjs cts ts json").map((type) => `babel.config.${type}`),
  ...["", ".js", ".cjs", ".mjs", ".cts", ".json"].map((type) => `.babelrc${type}`),
  "package.json",
];

/** They strip types or JSX, or turn standard JavaScript into an older kind. */
const NEEDLESS =
  anyOf(`env typescript react es20\\d\\d latest jest istanbul @babel/transform-(?!flow).*
  @exercism/(javascript|typescript) syntax-.* dynamic-import-node transform-(runtime|es2015-.*)
  (@babel/)?(proposal|transform)-(class-(properties|static-block)|private-.*|object-(rest-spread|assign)|optional-.*|nullish-.*|numeric-separator|logical-assignment-operators|async-.*|export-namespace-from|dynamic-import)`);

/** `files` are the tests, since a .babelrc in any folder above one applies to it. */
export async function checkBabel(
  project: Project,
  { settings, env }: Pick<Session, "settings" | "env">,
  root: string,
  files: string[],
): Promise<void> {
  const folders = new Set([root, ...files.map(path.dirname)]);
  const top = path.dirname(project.findUp(["package.json"], root) ?? `${root}/package.json`);
  for (const folder of folders) if (folder.startsWith(`${top}/`)) folders.add(path.dirname(folder));
  const { BABEL_ENV, NODE_ENV = "development" } = { ...project.call.env, ...env };
  const places = [...folders].flatMap((folder) => FILES.map((name) => path.join(folder, name)));
  for (const file of places.filter(project.files.isFile)) {
    const config = await read(project, file, env);
    const where = path.relative(project.files.cwd, file);
    if (config) check(config, BABEL_ENV ?? NODE_ENV, where, settings);
    else settings.refuse(`${where}, which failed to load`, "Install what it imports.");
  }
}

async function read(project: Project, file: string, env: Session["env"]) {
  if (/\.[cm]?[jt]s$/.test(file)) return project.evaluate({ file }, env);
  if (file.endsWith("/package.json")) return Object(project.json(file).babel) as Values;
  try {
    return project.json(file);
  } catch {
    return project.evaluate({ file, json5: project.text(file) }, env);
  }
}

function check(config: Values, envName: string, where: string, settings: Settings): void {
  const refuse = (what: string) =>
    settings.refuse(
      `${what} in ${where}`,
      "Babel is not run. TypeScript, JSX and import work without it.",
    );
  if (config.extends) refuse("extends");
  for (const kind of ["preset", "plugin"])
    for (const entry of [config[`${kind}s`]].flat().filter(Boolean)) {
      const [given, options] = [entry].flat();
      const name = typeof given === "string" ? given : "(an object)";
      const { pragma, jsxPragma, importSource = "react" } = Object(options);
      const short = shortName(name);
      if (!NEEDLESS.test(short) && !NEEDLESS.test(short.replace("@babel/", "")))
        refuse(`the Babel ${kind} "${name}"`);
      else if (pragma || jsxPragma || importSource !== "react")
        settings.refuse(`Babel's options for JSX in ${where}`, "Move them to tsconfig.json.");
    }
  for (const more of [Object(config.env)[envName], config.overrides].flat().filter(Boolean))
    check(Object(more), envName, where, settings);
}

/** "@babel/preset-env" is "@babel/env", also as the path that `require.resolve` gives. */
const shortName = (name: string): string =>
  name
    .replace(/.*node_modules\/((@[^/]+\/)?[^/]+).*/, "$1")
    .replace(/(?<=^|\/)(babel-)?(preset|plugin)-/, "");

// What a tsconfig.json says about running a file: how to read its JSX, and where its imports lead.

import path from "path-browserify";
import { Failure, messageOf } from "../base/failure";
import { parseLooseJson } from "../base/loose-json";

const NAMES = ["tsconfig.json", "jsconfig.json"];
const PRAGMA = /@(jsx|jsxFrag|jsxRuntime|jsxImportSource)\s+([^\s*]+)/g;
const OPENING_COMMENTS = /^(?:#!.*)?(?:\s*(?:\/\/.*|\/\*[\s\S]*?\*\/))*/;

/** Gives a file's bytes by its absolute path. */
type ReadFile = (path: string) => Uint8Array | undefined;

export interface CompilerOptions {
  jsx?: string;
  jsxImportSource?: string;
  jsxFactory?: string;
  jsxFragmentFactory?: string;
  /** Absolute. */
  baseUrl?: string;
  paths?: Record<string, string[]>;
  /** The folder of the file that set `paths`. */
  pathsBase?: string;
}

interface Tsconfig {
  compilerOptions?: CompilerOptions;
  extends?: string | string[];
  include?: string[];
  references?: { path: string }[];
}

const parsed = new WeakMap<Uint8Array, Tsconfig>();

function parse(file: string, bytes: Uint8Array): Tsconfig {
  let config = parsed.get(bytes);
  if (config) return config;
  try {
    config = parseLooseJson(new TextDecoder().decode(bytes)) as Tsconfig;
  } catch (error) {
    throw new Failure("bad_tsconfig", `${file} is not valid JSON: ${messageOf(error)}`);
  }
  parsed.set(bytes, config);
  return config;
}

const foldersUp = (folder: string): string[] =>
  folder === "/" ? [folder] : [folder, ...foldersUp(path.dirname(folder))];

const listOf = <Item>(given: Item | Item[] | undefined): Item[] => [given ?? []].flat() as Item[];

/** A config may be named by its file, with or without the ending, or by its folder. */
function find(read: ReadFile, places: string[]): string | undefined {
  return places.flatMap((at) => [at, `${at}.json`, `${at}/tsconfig.json`]).find(read);
}

/** With all that it extends. */
function load(read: ReadFile, file: string, below: string[] = []): Tsconfig {
  if (below.includes(file)) throw new Failure("bad_tsconfig", `${file} extends itself.`);
  const folder = path.dirname(file);
  const own = parse(file, read(file) ?? new Uint8Array());
  const bases = listOf(own.extends).map((name) => {
    const isPath = /^[./]/.test(name);
    const places = isPath
      ? [path.resolve(folder, name)]
      : foldersUp(folder).map((above) => path.join(above, "node_modules", name));
    const base = find(read, places);
    if (base) return load(read, base, [...below, file]);
    const advice = isPath ? "Correct the path." : "Install that package.";
    throw new Failure("bad_tsconfig", `${file} extends "${name}", which is missing. ${advice}`);
  });

  const options = { ...own.compilerOptions };
  if (options.baseUrl != null) options.baseUrl = path.resolve(folder, options.baseUrl);
  if (options.paths) options.pathsBase = folder;
  return {
    compilerOptions: Object.assign({}, ...bases.map((base) => base.compilerOptions), options),
    include:
      own.include?.map((pattern) => path.resolve(folder, pattern)) ??
      bases.findLast((base) => base.include)?.include,
    references: own.references,
  };
}

/** The options for the files in a folder. Throws `bad_tsconfig` if their config cannot be read. */
export function compilerOptionsIn(read: ReadFile, folder: string): CompilerOptions {
  if (/\/node_modules(\/|$)/.test(folder)) return {};
  const file = foldersUp(folder)
    .flatMap((above) => NAMES.map((name) => path.join(above, name)))
    .find(read);
  if (!file) return {};
  try {
    const nearest = load(read, file);
    // Vite's templates keep their options in a config that the nearest one only refers to.
    const covers = (pattern: string) => `${folder}/`.startsWith(pattern.replace(/(\/\*.*)?$/, "/"));
    const referred = listOf(nearest.references)
      .flatMap((reference) => find(read, [path.resolve(file, "..", reference.path)]) ?? [])
      .map((other) => load(read, other))
      .find(({ include }) => include?.some(covers));
    return { ...nearest.compilerOptions, ...referred?.compilerOptions };
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure("bad_tsconfig", `${file} has a value of the wrong type.`, { cause: error });
  }
}

/** The absolute paths that `paths` gives for an import, to be tried in order. */
export function aliasesOf(specifier: string, options: CompilerOptions): string[] {
  const { paths, baseUrl, pathsBase = "/" } = options;
  const matches = Object.entries(paths ?? {}).flatMap(([pattern, targets]) => {
    const [start = "", end] = pattern.split("*");
    if (end === undefined)
      return pattern === specifier ? { rank: Infinity, targets, star: "" } : [];
    const rest = specifier.slice(start.length);
    if (!specifier.startsWith(start) || !rest.endsWith(end)) return [];
    return { rank: start.length, targets, star: rest.slice(0, rest.length - end.length) };
  });
  const [best] = matches.sort((a, b) => b.rank - a.rank);
  return listOf(best?.targets)
    .map((target) => String(target).replace("*", () => best?.star ?? ""))
    .filter((target) => !/\.d\.[cm]?ts$/.test(target))
    .map((target) => path.resolve(baseUrl ?? pathsBase, target));
}

/** Sucrase's options for the JSX in a text. Comments such as `@jsx h` at its top come first. */
export function jsxOptions(text: string, options: CompilerOptions) {
  const comments = OPENING_COMMENTS.exec(text)?.[0] ?? "";
  const pragmas: Record<string, string | undefined> = Object.fromEntries(
    [...comments.matchAll(PRAGMA)].map(([, name, value]) => [name, value]),
  );
  const isClassic = pragmas.jsxRuntime
    ? pragmas.jsxRuntime === "classic"
    : !pragmas.jsxImportSource &&
      (pragmas.jsx || (options.jsx ? /^react$/i.test(options.jsx) : options.jsxFactory));
  return {
    jsxRuntime: isClassic ? ("classic" as const) : ("automatic" as const),
    jsxImportSource: pragmas.jsxImportSource ?? options.jsxImportSource,
    jsxPragma: pragmas.jsx ?? options.jsxFactory,
    jsxFragmentPragma: pragmas.jsxFrag ?? options.jsxFragmentFactory,
    production: true,
  };
}

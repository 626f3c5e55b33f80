// The project that an npm command is about, and the command's own options.
import path from "path-browserify";
import type { Call, Environment } from "../../system/call";
import { unsupported } from "../../system/endings";
import type { Files } from "../../system/files";

export interface Manifest {
  name?: string;
  version?: string;
  bin?: string | Record<string, string>;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export interface Arguments {
  /** With any value after "=". */
  options: string[];
  words: string[];
  prefix?: string;
}

const TAKES_VALUE =
  /^(--(prefix|omit|include|only|loglevel|depth|registry|package|workspace)|-[Cw])$/;

/** Options before `--` are npm's own. */
export function splitArguments(args: string[]): Arguments {
  const split: Arguments = { options: [], words: [] };
  const rest = args.toReversed();
  for (let arg = rest.pop(); arg !== undefined && arg !== "--"; arg = rest.pop()) {
    const whole = TAKES_VALUE.test(arg) ? `${arg}=${rest.pop() ?? ""}` : arg;
    const [, prefix] = /^(?:--prefix|-C)=(.*)/s.exec(whole) ?? [];
    if (/^(--workspaces?|-ws?)(=|$)/.test(whole))
      throw unsupported(`the option ${arg}`, "Run the command in that package's folder.");
    if (prefix !== undefined) split.prefix = prefix;
    else if (/^-[DOPESfsqyg]{2,}$/.test(arg))
      split.options.push(...[...arg.slice(1)].map((letter) => `-${letter}`));
    else (arg.startsWith("-") ? split.options : split.words).push(whole);
  }
  split.words.push(...rest.reverse());
  return split;
}

export const foldersUp = (folder: string): string[] =>
  folder === "/" ? [] : [folder, ...foldersUp(path.dirname(folder))];

/** Without a package.json in or above it, the folder that the command was given. */
export const projectFolder = (files: Files, prefix?: string): string =>
  prefix === undefined
    ? (foldersUp(files.cwd).find((folder) => files.isFile(`${folder}/package.json`)) ?? files.cwd)
    : files.resolve(prefix);

export const textOf = (files: Files, name: string): string | undefined =>
  files.isFile(name) ? new TextDecoder().decode(files.read(name)) : undefined;

export function readManifest(files: Files, folder: string): Manifest {
  const file = path.join(folder, "package.json");
  const text = textOf(files, file);
  if (text === undefined) throw new Error(`there is no package.json in ${folder}.`);
  try {
    return { ...JSON.parse(text) };
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${error}`);
  }
}

/** With the programs of the packages that can be found from `folder`. */
export function withPrograms({ env }: Call, folder: string): Environment {
  const folders = foldersUp(folder).map((each) => `${each}/node_modules/.bin`);
  const PATH = [...folders, env.PATH ?? "/usr/bin"].join(":");
  // Programs such as eslint 7 would reach for V8's cache of compiled code.
  return { ...env, PATH, DISABLE_V8_COMPILE_CACHE: "1" };
}

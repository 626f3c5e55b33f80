// pip's requirements files, and the arguments of `pip install`, which take the same options.
import path from "path-browserify";
import { Failure } from "../../base/failure";
import type { PipRequest } from "./pip-request";

/** Undefined where there is no such file. */
export type ReadFile = (path: string) => Uint8Array | undefined;

export type Wanted = Required<Pick<PipRequest, "specs" | "constraints" | "projects">> &
  Pick<PipRequest, "upgrade" | "noDeps" | "pre"> & { isQuiet?: boolean; isDryRun?: boolean };

const MAX_FILES = 200;

const TAKES_VALUE =
  /^(-[rceift]|--(requirement|constraint|editable|(extra-)?index-url|find-links|target|prefix|root|trusted-host|(only|no)-binary|(default-)?timeout|retries|progress-bar|root-user-action|upgrade-strategy|cache-dir))$/;

const FLAGS: [RegExp, Partial<Wanted>][] = [
  [/^(-U|--upgrade)$/, { upgrade: true }],
  [/^--no-dep(s|endencies)$/, { noDeps: true }],
  [/^--pre$/, { pre: true }],
  [/^(-q|--quiet)$/, { isQuiet: true }],
  [/^--dry-run$/, { isDryRun: true }],
  [/^(-[vyI]|--(verbose|yes|user|system|break-system-packages|force-reinstall))$/, {}],
  [/^--(ignore-installed|prefer-binary|require-hashes|disable-pip-version-check)$/, {}],
  [/^--no-(cache(-dir)?|input|color|compile|build-isolation|warn-[\w-]+)$/, {}],
  [/^--(trusted-host|only-binary|(default-)?timeout|retries|progress-bar)$/, {}],
  [/^--(root-user-action|upgrade-strategy|cache-dir)$/, {}],
];

const INSTEAD: [RegExp, string][] = [
  [/^(-[if]|--((extra-)?index-url|find-links|no-index))$/, "Only the user can choose the index."],
  [/^(-t|--(target|prefix|root))$/, "Packages have one place, where Python finds them."],
  [/^--no-binary$/, "Nothing can be built here, so only wheels are installed."],
];

const bad = (message: string): Failure => new Failure("bad_requirement", message);

/** PowerShell's `>` writes UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  const mark = `${bytes[0]} ${bytes[1]}`;
  const encoding = { "255 254": "utf-16le", "254 255": "utf-16be" }[mark];
  return new TextDecoder(encoding ?? "utf-8").decode(bytes);
}

/** Each option with its value, and each other word under "". */
function optionsIn(words: string[]): [string, string][] {
  const found: [string, string][] = [];
  const rest = words.toReversed();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    const [, name, joined] =
      /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? /^(-\w)(.+)?$/s.exec(word) ?? [];
    if (name === undefined) found.push(["", word]);
    else if (TAKES_VALUE.test(name)) {
      const value = joined ?? rest.pop();
      if (value === undefined) throw bad(`${name} needs a value.`);
      found.push([name, value]);
    } else {
      found.push([name, ""]);
      if (joined && !name.startsWith("--")) rest.push(`-${joined}`);
    }
  }
  return found;
}

/** `args` follow `pip install`. Their paths are given to `read` as they are. */
export function readWanted(args: string[], read: ReadFile): Wanted {
  const wanted: Wanted = { specs: [], constraints: [], projects: [] };
  let files = 0;

  function addSpec(spec: string, list: string[]): void {
    const [, folder, extras = ""] = /^(\.[^[]*|[^[@:;]*\/[^[@:;]*)(?:\[(.*)\])?$/.exec(spec) ?? [];
    if (folder === undefined || /\.(whl|zip|gz)$/.test(folder)) return void list.push(spec);
    const file = path.join(folder, "pyproject.toml");
    const bytes = read(file);
    if (!bytes)
      throw bad(`There is no ${file}, and setup.py is not run. Install by name, or with -r.`);
    const names = extras.split(",").flatMap((each) => each.trim() || []);
    wanted.projects.push({ path: file, text: decodeText(bytes), extras: names });
  }

  function addWords(words: string[], list: string[], within: string[]): void {
    for (const [option, value] of optionsIn(words)) {
      const [, meaning] = FLAGS.find(([pattern]) => pattern.test(option)) ?? [];
      if (meaning) Object.assign(wanted, meaning);
      else if (option === "") addSpec(value, list);
      else if (/^(-e|--editable)$/.test(option))
        addSpec(/^[\w-]+(\[|$)/.test(value) ? `./${value}` : value, list);
      else if (/^(-r|--requirement)$/.test(option)) addFile(value, wanted.specs, within);
      else if (/^(-c|--constraint)$/.test(option)) addFile(value, wanted.constraints, within);
      else {
        const [, advice] = INSTEAD.find(([pattern]) => pattern.test(option)) ?? [];
        const where = within.length > 0 ? `, in ${within.at(-1)},` : "";
        const known = "It takes -r, -c, -e, -U, --no-deps, --pre and --dry-run.";
        throw bad(`The option ${option}${where} is not supported here. ${advice ?? known}`);
      }
    }
  }

  function addFile(given: string, list: string[], within: string[]): void {
    if (/^\w+:\/\//.test(given)) throw bad(`${given} is an address. Only files can be read.`);
    const folder = path.isAbsolute(given) ? "" : path.dirname(within.at(-1) ?? "");
    const file = path.join(folder, given.replaceAll("\\", "/"));
    if (within.includes(file)) throw bad(`${file} includes itself.`);
    if (++files > MAX_FILES) throw bad(`More than ${MAX_FILES} requirements files are included.`);
    const bytes = read(file);
    if (!bytes) throw bad(`Could not open requirements file: there is no ${file}.`);
    const lines = decodeText(bytes)
      .replace(/\r\n?/g, "\n")
      .replace(/(^|[^\S\n])#.*/gm, "")
      .replace(/\\[^\S\n]*(\n|$)/g, "")
      .split("\n")
      .flatMap((line) => line.trim() || []);
    for (const line of lines) {
      if (!line.startsWith("-")) addSpec(line, list);
      else {
        const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
        const bare = words.map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
        addWords(bare, list, [...within, file]);
      }
    }
  }

  addWords(args, wanted.specs, []);
  return wanted;
}

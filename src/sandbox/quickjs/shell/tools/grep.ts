import path from "path-browserify";
import type { Call, Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { type Options, readOptions } from "../system/options";
import { WORD } from "../text/brackets";
import { globTest } from "../text/glob";
import { perlRegex } from "../text/perl-regex";
import { Regex } from "../text/regex";
import { type Piece, readRegex, sourceOf } from "../text/regex-syntax";
import { readPatterns, SEARCH_OPTIONS, type Search, search } from "./search";

const GRAMMAR = `${SEARCH_OPTIONS} E|extended-regexp G|basic-regexp P|perl-regexp L|files-without-match
  h|no-filename r|R|recursive|dereference-recursive s|no-messages I Z|null z|null-data U|binary
  include= exclude= exclude-dir= color|colour? label= binary-files= no-group-separator`;
const IMPLIED: Record<string, string[]> = { egrep: ["-E"], fgrep: ["-F"] };

/** What must come before and after a match. */
export function edgesOf(options: Options): [string, string] {
  if (options.has("x")) return ["^", "$"];
  return options.has("w") ? [`(?<![${WORD}])`, `(?![${WORD}])`] : ["", ""];
}

function compile(
  call: Call,
  options: Options,
  patterns: string[],
  [start, end] = edgesOf(options),
): Regex {
  const [ignoresCase, kind] = [options.has("i"), options.last("E", "F", "G", "P")];
  if (patterns.length === 0) return new Regex("[]");
  if (kind === "P") {
    // A stray byte stands for itself in the C locale, and so do the codes above 127.
    if (call.bytewise && patterns.some((text) => /\\x\{?[89a-f][\da-f]/i.test(text)))
      patterns = patterns.map((text) => text.replace(/\\x\{?([89a-f][\da-f])\}?/gi, "\\x{dc$1}"));
    return perlRegex(patterns, {
      ignoresCase,
      unicode: false,
      wrap: (source) => start + source + end,
    });
  }
  if (patterns.length > 1 && kind !== "F" && patterns.some((text) => /\\[1-9]/.test(text)))
    throw unsupported("a back reference among several patterns", "Use one pattern.");
  const warn = (message: string) => call.process.complain(`grep: warning: ${message}`);
  const syntax = { extended: kind === "E", bytewise: call.bytewise, warn };
  const branches = patterns.map((text) => [
    readRegex(kind === "F" ? text.replace(/[\\.[*^$]/g, "\\$&") : text, syntax),
  ]);
  const place = (source: string): Piece => ({ type: "place", source });
  const any: Piece = { type: "group", branches };
  const tree: Piece = {
    type: "group",
    branches: [[place(start), any, place(end)]],
  };
  return new Regex(sourceOf(tree), ignoresCase ? "i" : "", tree);
}

/** An empty match is a word only where the bare pattern has no longer one. */
function hasWord(line: string, word: Regex, bare: Regex): boolean {
  for (const match of word.findAll(line))
    if (match[0] || !bare.find(line, match.index)?.[0]) return true;
  return false;
}

/** The last --include or --exclude that matches decides. */
function fileFilter({ given }: Options): (name: string) => boolean {
  const rules = given
    .filter(([option]) => /^(in|ex)clude$/.test(option))
    .map(([option, glob]) => ({ keeps: option === "include", test: globTest(glob) }));
  return (name) =>
    rules.findLast(({ test }) => test(path.basename(name)))?.keeps ?? !rules[0]?.keeps;
}

export const grep: Tool = async (call) => {
  call.failure = 2;
  call.followLocale();
  const { files } = call;
  const options = readOptions([...(IMPLIED[call.name] ?? []), ...call.args], GRAMMAR, {
    digits: "C",
  });
  if (options.get("color") === "always") throw unsupported("--color=always", "Leave it out.");
  const binary = { text: "a", "without-match": "I" }[options.get("binary-files") ?? ""];
  if (binary) options.given.push([binary, ""]);
  if (options.has("z")) call.delimiter = "\0";
  const patterns = await readPatterns(call, options);
  const { operands } = options;
  const recurses = options.has("r");
  const isMany = operands.length > 1 || (recurses && files.isFolder(operands[0] ?? "."));
  const showsNames = (options.last("h", "H") ?? (isMany ? "H" : "h")) === "H";
  const job: Search = { regex: compile(call, options, patterns), options, showsNames };
  if (options.has("F") && options.has("x") && !options.has("i")) {
    const wanted = new Set(patterns);
    job.test = (line) => wanted.has(line);
  }
  if (options.has("w") && !options.has("x", "P") && job.regex.test("")) {
    const bare = compile(call, options, patterns, ["", ""]);
    job.test = (line) => hasWord(line, job.regex, bare);
  }

  const keepsFile = fileFilter(options);
  const skipped = options.all("exclude-dir").map((glob) => globTest(glob.replace(/\/+$/, "")));
  const enters = (name: string) =>
    !files.isFolder(name) || !skipped.some((test) => test(path.basename(name)));
  const below = (root: string) =>
    [...files.walk(root, enters)].filter((name) => !files.isFolder(name));
  let names = operands.flatMap((name) =>
    recurses && enters(name) ? below(name) : recurses ? [] : name,
  );
  if (operands.length === 0) names = recurses ? below(".").map((name) => name.slice(2)) : ["-"];

  await call.each(names, async (name) => {
    if (job.hasFound && options.has("q")) return;
    if (name !== "-" && !keepsFile(name)) return;
    if (!options.has(..."qlLcm")) call.refuseOwnOutput(name);
    const isMissing = call.lacks(name) || files.isFolder(name);
    if (isMissing && options.has("s")) call.status = 2;
    else
      await search(
        call,
        job,
        call.open(name),
        name === "-" ? (options.get("label") ?? "(standard input)") : name,
      );
  });
  if (call.status === 0 || (job.hasFound && options.has("q"))) call.status = Number(!job.hasFound);
};

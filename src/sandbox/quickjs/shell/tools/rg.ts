// ripgrep's everyday options, printing as it does into a pipe.
import ignore from "ignore";
import path from "path-browserify";
import picomatch from "picomatch/posix";
import { decode } from "../system/bytes";
import type { Call, Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { type Files, isInside } from "../system/files";
import { type Options, readOptions } from "../system/options";
import { perlRegex } from "../text/perl-regex";
import type { Match } from "../text/regex";
import { edgesOf } from "./grep";
import { readPatterns, SEARCH_OPTIONS, type Search, search } from "./search";

const GRAMMAR = `${SEARCH_OPTIONS} S|smart-case s|case-sensitive P|pcre2 N|no-line-number h|I|no-filename
  files-without-match r|replace= g|glob= t|type= T|type-not= hidden|. no-ignore u|unrestricted
  Z|0|null d|max-depth= files no-heading no-messages color= sort=`;
const TYPES: Record<string, string> = {
  css: "css,scss",
  csv: "csv",
  html: "htm,html,ejs",
  js: "js,jsx,vue,cjs,mjs",
  json: "json",
  markdown: "markdown,md,mdx",
  md: "markdown,md,mdx",
  py: "py,pyi",
  sh: "sh,bash,zsh",
  sql: "sql,psql",
  ts: "ts,tsx,cts,mts",
  txt: "txt",
  yaml: "yaml,yml",
};

/** The ignore files in the folders above decide, the nearest first. .gitignore counts in a repository. */
function ignoredIn(files: Files): (name: string) => boolean {
  const known = new Map<string, ReturnType<typeof ignore>>();
  const above = (inner: string): string[] =>
    inner === "/" ? [] : [path.dirname(inner), ...above(path.dirname(inner))];
  function rulesOf(folder: string) {
    const inRepository = [folder, ...above(folder)].some((each) => files.exists(`${each}/.git`));
    const names = [...(inRepository ? [".gitignore"] : []), ".ignore", ".rgignore"].map(
      (name) => `${folder}/${name}`,
    );
    const texts = names.filter(files.isFile).map((name) => decode(files.read(name)));
    const rules = ignore({ ignorecase: false }).add(texts.join("\n"));
    known.set(folder, rules);
    return rules;
  }
  return (name) => {
    const absolute = files.resolve(name);
    for (const folder of above(absolute)) {
      const relative = path.relative(folder, absolute);
      const rules = known.get(folder) ?? rulesOf(folder);
      // A folder that was named is searched, ignored or not.
      if (relative.includes("/") && rules.ignores(`${path.dirname(relative)}/`)) continue;
      const { ignored, unignored } = rules.test(relative + (files.isFolder(name) ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}

function entersOf({ files }: Call, options: Options): (name: string) => boolean {
  const globs = options.all("g").map((given) => {
    const glob = given.replace(/^!|\/$/g, "");
    const test = picomatch(glob.includes("/") ? glob.replace(/^\//, "") : `**/${glob}`, {
      dot: true,
    });
    return { keeps: !given.startsWith("!"), test };
  });
  const [wanted = [], unwanted = []] = ["t", "T"].map((option) =>
    options.all(option).flatMap((type) => {
      if (!Object.hasOwn(TYPES, type)) throw unsupported(`the type ${type}`, "Use -g '*.ext'.");
      return TYPES[type]?.split(",") ?? [];
    }),
  );
  const [isIgnored, freedom] = [ignoredIn(files), options.all("u").length];
  return (name) => {
    const absolute = files.resolve(name);
    const glob = globs.findLast(({ test }) =>
      test(isInside(absolute, files.cwd) ? path.relative(files.cwd, absolute) : absolute),
    );
    if (glob) return glob.keeps;
    if (freedom < 1 && !options.has("no-ignore") && isIgnored(name)) return false;
    if (files.isFile(name)) {
      const type = path.extname(name).slice(1);
      if (globs.some(({ keeps }) => keeps) || unwanted.includes(type)) return false;
      if (wanted.length > 0) return wanted.includes(type);
    }
    return freedom > 1 || options.has("hidden") || !path.basename(name).startsWith(".");
  };
}

const filled = (template: string) => (match: Match) =>
  template.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, plain, braced) => {
    const name = plain ?? braced;
    return name === undefined
      ? "$"
      : ((/^\d+$/.test(name) ? match[Number(name)] : match.groups?.[name]) ?? "");
  });

export const rg: Tool = async (call) => {
  call.failure = 2;
  const { files } = call;
  const options = readOptions(call.args, GRAMMAR, { advice: "For more, use grep or node." });
  if (options.get("color") === "always" || (options.get("sort") ?? "path") !== "path")
    throw unsupported("colour, or an order other than by path", "Leave it out.");
  if (options.has("files-without-match")) options.given.push(["L", ""]);
  if (options.last("n", "N") === "N")
    options.given.splice(0, Infinity, ...options.given.filter(([name]) => name !== "n"));
  const patterns = options.has("files") ? [] : await readPatterns(call, options);
  const { operands } = options;
  const [enters, depth] = [entersOf(call, options), options.count("d") ?? Infinity];
  const below = (root: string) =>
    [
      ...files.walk(
        root,
        (name) =>
          path.relative(files.resolve(root), files.resolve(name)).split("/").length <= depth &&
          enters(name),
      ),
    ].filter((name) => !files.isFolder(name));
  const readsInput = operands.length === 0 && !options.has("files") && !call.open().isAbsent;
  const names = readsInput
    ? ["-"]
    : operands.length > 0
      ? operands.flatMap(below)
      : below(".").map((name) => name.slice(2));
  if (options.has("files")) {
    if (options.has("Z")) call.delimiter = "\0";
    await call.each(names, (name) => files.find(name) && call.printLines([name]));
    call.status ||= Number(names.length === 0);
    return;
  }

  const manner = options.last("i", "s", "S");
  const hasCapital = patterns.some((text) => /\p{Lu}/u.test(text.replace(/\\./g, "")));
  const sources = options.has("F")
    ? patterns.map((text) => text.replace(/[!-/:-@[-^`{-~]/g, "\\$&"))
    : patterns;
  const [start, end] = edgesOf(options);
  const regex = perlRegex(sources.length > 0 ? sources : ["[^\\s\\S]"], {
    ignoresCase: manner === "i" || (manner === "S" && !hasCapital),
    unicode: true,
    wrap: (source) => start + source + end,
  });
  const isMany = !readsInput && (operands.length !== 1 || files.isFolder(operands[0] ?? ""));
  const template = options.get("r");
  const showsNames = (options.last("h", "H") ?? (isMany ? "H" : "h")) === "H";
  const job: Search = {
    regex,
    options,
    showsNames,
    isRipgrep: true,
    replace: template === undefined ? undefined : filled(template),
  };
  await call.each(names, async (name) => {
    if (call.process.output().file === files.resolve(name) && !operands.includes(name)) return;
    const input = call.open(name);
    const start = await input.read();
    const isBinary = start?.includes(0) && !options.has("a");
    if (isBinary && /^(255,254|254,255)$/.test(`${start?.subarray(0, 2)}`))
      throw unsupported(`${name}: UTF-16`, "Pipe it through iconv -f utf-16.");
    if (start) input.unread(start.subarray(decode(start.subarray(0, 3)) === "\ufeff" ? 3 : 0));
    if (!isBinary || name === "-" || operands.includes(name))
      await search(call, job, input, name === "-" ? "<stdin>" : name);
  });
  call.status ||= Number(!job.hasFound);
};

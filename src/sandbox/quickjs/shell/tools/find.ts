import type { Call, Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { below, NO_TIMES } from "../system/files";
import { readCount } from "../system/options";
import { unescaped } from "../text/escapes";
import { globTest } from "../text/glob";
import { pad } from "../text/numbers";
import { Regex } from "../text/regex";
import { sizeOf } from "./ls";
import { folderName, lastName } from "./paths";

interface Entry {
  path: string;
  root: string;
  depth: number;
  isFolder: boolean;
  isPruned?: boolean;
}

type Test = (entry: Entry) => boolean | Promise<boolean>;

const UNITS: Record<string, number> = {
  c: 1,
  "": 512,
  b: 512,
  k: 1024,
  M: 1024 ** 2,
  G: 1024 ** 3,
};
const KNOWN =
  "-name -iname -path -ipath -regex -type -size -empty -maxdepth -mindepth -depth -prune -print -print0 -printf -exec -execdir -delete -quit";

class Search {
  least = 0;
  most = Infinity;
  goesDeepFirst = false;
  hasQuit = false;
  readonly test: Test;
  /** The commands of `-exec … +`, which gather names until the end. */
  readonly batches: { words: string[]; names: string[] }[] = [];
  #hasAction = false;
  #regexType = "emacs";

  constructor(
    private readonly call: Call,
    private readonly rest: string[],
  ) {
    const test = rest.length > 0 ? this.#either() : () => true;
    if (rest.length > 0) throw new Error(`unexpected '${rest[0]}'`);
    this.test = this.#hasAction
      ? test
      : async (entry) => (await test(entry)) && this.#print(`${entry.path}\n`);
  }

  #take(...words: string[]): boolean {
    return words.includes(this.rest[0] ?? "") && this.rest.shift() !== undefined;
  }

  #either(): Test {
    const left = this.#both();
    if (!this.#take("-o", "-or")) return left;
    const right = this.#either();
    return async (entry) => (await left(entry)) || right(entry);
  }

  #both(): Test {
    const left = this.#one();
    if (!this.#take("-a", "-and") && ["-o", "-or", ")", undefined].includes(this.rest[0]))
      return left;
    const right = this.#both();
    return async (entry) => (await left(entry)) && right(entry);
  }

  #one(): Test {
    if (this.#take("!", "-not")) {
      const test = this.#one();
      return async (entry) => !(await test(entry));
    }
    if (!this.#take("(")) return this.#primary(this.#value("an operator"));
    const test = this.#either();
    if (!this.#take(")")) throw new Error("missing ')'");
    return test;
  }

  #value(after: string): string {
    const value = this.rest.shift();
    if (value === undefined) throw new Error(`missing argument to ${after}`);
    return value;
  }

  #primary(word: string): Test {
    const { files } = this.call;
    const ignoresCase = word.startsWith("-i");
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const test = globTest(this.#value(word), { ignoresCase });
      return ({ path }) => test(/^-i?name/.test(word) ? lastName(path) : path);
    }
    if (/^-i?regex$/.test(word)) {
      const given = this.#value(word);
      // Emacs writes + and ? bare, and the rest as a basic pattern does.
      const text =
        this.#regexType === "emacs"
          ? given.replace(/\\.|\[\^?\]?[^\]]*\]|[+?]/g, (token) =>
              /^[+?]/.test(token) ? `\\${token}` : token.replace(/^\\([+?{}])/, "$1"),
            )
          : given;
      const { source } = Regex.posix(text, {
        extended: /extended|egrep|awk/.test(this.#regexType),
      });
      const regex = new Regex(`^${source}$`, ignoresCase ? "i" : "");
      return ({ path }) => regex.test(path);
    }
    switch (word) {
      case "-type": {
        const types = this.#value(word).split(",");
        if (types.some((type) => !/^[bcdflps]$/.test(type)))
          throw new Error(`unknown type ${types}`);
        return ({ isFolder }) => types.includes(isFolder ? "d" : "f");
      }
      case "-size": {
        const [, sign, count, unit = ""] = /^([-+]?)(\d+)([cbkMG]?)$/.exec(this.#value(word)) ?? [];
        if (!count) throw new Error("invalid argument to -size");
        return ({ path }) =>
          Math.sign(Math.ceil(sizeOf(files, path) / (UNITS[unit] ?? 1)) - Number(count)) ===
          Number(sign && `${sign}1`);
      }
      case "-empty":
        return ({ path, isFolder }) =>
          (isFolder ? files.list(path) : files.read(path)).length === 0;
      case "-prune":
        return (entry) => (entry.isPruned = true);
      case "-quit":
        return () => (this.hasQuit = true);
      case "-false":
        return () => false;
      case "-maxdepth":
        this.most = readCount(this.#value(word));
        break;
      case "-mindepth":
        this.least = readCount(this.#value(word));
        break;
      case "-regextype":
        this.#regexType = this.#value(word);
        break;
      case "-depth":
        this.goesDeepFirst = true;
        break;
      case "-true":
      case "-readable":
        break;
      default:
        this.#hasAction = true;
        return this.#action(word);
    }
    return () => true;
  }

  #action(word: string): Test {
    const { call } = this;
    if (word === "-print" || word === "-print0")
      return ({ path }) => this.#print(path + (word === "-print" ? "\n" : "\0"));
    if (word === "-exec" || word === "-execdir") return this.#exec(word === "-execdir");
    if (word === "-printf") {
      const template = unescaped(this.#value(word), "printf");
      return (entry) => this.#print(this.#describe(template, entry));
    }
    if (!word.startsWith("-"))
      throw new Error(`paths must precede the expression: '${word}'. Is a pattern unquoted?`);
    if (word !== "-delete") throw unsupported(word, `It takes ${KNOWN}. ${NO_TIMES}`);
    this.goesDeepFirst = true;
    return ({ path }) => {
      if (path === ".") return true;
      const isEmpty = call.files.list(path).length === 0;
      if (isEmpty) call.files.remove(path);
      else call.fail(`cannot delete '${path}': Directory not empty`);
      return isEmpty;
    };
  }

  #exec(inFolder: boolean): Test {
    const { call, rest } = this;
    const end = rest.findIndex(
      (word, at) => word === ";" || (word === "+" && rest[at - 1] === "{}"),
    );
    if (end < 1) throw new Error("missing argument to -exec");
    const words = rest.splice(0, end);
    if (rest.shift() === "+" && !inFolder) {
      const batch = { words: words.slice(0, -1), names: [] as string[] };
      this.batches.push(batch);
      return ({ path }) => batch.names.push(path) > 0;
    }
    return async ({ path }) => {
      const process = call.process.fork();
      if (inFolder) process.files = call.files.in(folderName(path));
      const name = inFolder ? `./${lastName(path)}` : path;
      return (
        (await call.spawn(
          words.map((word) => word.replaceAll("{}", () => name)),
          process,
        )) === 0
      );
    };
  }

  #describe(template: string, { path, root, depth, isFolder }: Entry): string {
    const facts: Record<string, string> = {
      p: path,
      f: lastName(path),
      h: folderName(path),
      P: path.slice(below(root, "").length),
      s: `${sizeOf(this.call.files, path)}`,
      d: `${depth}`,
      y: isFolder ? "d" : "f",
      "%": "%",
    };
    return template.replace(/%(-?)(\d*)(.?)/g, (whole, flags, width, type) => {
      if (facts[type] === undefined)
        throw unsupported(`the format ${whole}`, `It has %p %f %h %P %s %d %y. ${NO_TIMES}`);
      return pad(facts[type], { flags, width: Number(width), type });
    });
  }

  async #print(text: string): Promise<true> {
    await this.call.print(text);
    return true;
  }
}

export const find: Tool = async (call) => {
  const { files } = call;
  const args = call.args.slice(/^-[LPH]$/.test(call.args[0] ?? "") ? 1 : 0);
  const roots = args.splice(
    0,
    [...args, "!"].findIndex((arg) => /^(-.|[!(]$)/.test(arg)),
  );
  const search = new Search(call, args);
  async function visit(path: string, root: string, depth: number): Promise<void> {
    const entry: Entry = { path, root, depth, isFolder: files.isFolder(path) };
    const test = () => !search.hasQuit && depth >= search.least && search.test(entry);
    if (!search.goesDeepFirst) await test();
    for (const name of entry.isPruned || depth >= search.most || search.hasQuit
      ? []
      : files.list(path))
      await visit(below(path, name), root, depth + 1);
    if (search.goesDeepFirst) await test();
  }
  await call.each(
    roots.length > 0 ? roots : ["."],
    (root) => files.find(root) && visit(root, root, 0),
  );
  for (const { words, names } of search.batches)
    if (names.length > 0 && (await call.spawn([...words, ...names])) !== 0) call.status = 1;
};

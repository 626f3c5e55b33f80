import path from "path-browserify";
import { failed, fatal, refused } from "./errors";
import type { Repository } from "./repository";

/** A name typed in the current folder, as a path from the top. */
export function fromTop({ root, prefix }: Repository, name: string, base = prefix): string {
  const inner = path.relative(root.cwd, path.resolve(root.cwd, base, name));
  if (/^\.\.(\/|$)/.test(inner))
    throw fatal(`${name}: '${name}' is outside repository at '${root.cwd}'`);
  return inner.normalize();
}

interface Pattern {
  given: string;
  path: string;
  isExcluded: boolean;
  matches(path: string): boolean;
}

function patternOf(repo: Repository, given: string): Pattern {
  if (given === "")
    throw fatal(
      "empty string is not a valid pathspec. please use . instead if you meant to match all paths",
    );
  const [, magic = "", name = ""] = /^(:\(.*?\)|:[!^/]+)?(.*)/s.exec(given) ?? [];
  if (!/^(:\((exclude|top)\)|:[!^/]+|)$/.test(magic))
    throw refused(`the pathspec ${magic}`, "Use :! or :/.");
  const path = fromTop(repo, name, /\/|top/.test(magic) ? "" : repo.prefix);
  // Unlike the shell's, these wildcards match a slash.
  const source = path.replace(/\[!?[^\]]+\]|\\?[^\w/]/gu, (sign) => {
    if (sign.length > 2) return sign.replace("[!", "[^");
    return { "*": ".*", "?": "." }[sign] ?? sign.replace(/^\\?([$()*+.?[\\\]^{|}])$/, "\\$1");
  });
  const glob = /[*?[]/.test(path) ? new RegExp(`^${source}$`, "s") : undefined;
  const matches = (other: string): boolean =>
    path === "" ||
    `${other.normalize()}/`.startsWith(`${path}/`) ||
    glob?.test(other.normalize()) === true;
  return { given, path, matches, isExcluded: /[!^]|exclude/.test(magic) };
}

/** The paths that a command is limited to. With no names, it matches all. */
export class Pathspec {
  readonly wanted: Pattern[];
  readonly #excluded: Pattern[];

  constructor(
    repo: Repository,
    readonly names: string[] = [],
  ) {
    const patterns = names.map((name) => patternOf(repo, name));
    this.wanted = patterns.filter(({ isExcluded }) => !isExcluded);
    this.#excluded = patterns.filter(({ isExcluded }) => isExcluded);
  }

  has = (path: string): boolean =>
    (this.wanted.length === 0 || this.wanted.some(({ matches }) => matches(path))) &&
    !this.#excluded.some(({ matches }) => matches(path));

  /** The names that match none of these. */
  unmatched(paths: readonly string[]): Pattern[] {
    return this.wanted.filter(({ matches }) => !paths.some(matches));
  }

  /** Throws unless each name matches one of these. */
  checkKnown(paths: readonly string[]): void {
    const [unknown] = this.unmatched(paths);
    if (unknown) throw failed(`pathspec '${unknown.given}' did not match any file(s) known to git`);
  }
}

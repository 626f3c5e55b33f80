// What "^1.2.0", "latest" or "npm:other@2" asks for, and which version answers it.
import compare from "semver/functions/compare";
import satisfies from "semver/functions/satisfies";
import valid from "semver/functions/valid";
import validRange from "semver/ranges/valid";
import { Failure } from "../../base/failure";
import { NODE_VERSION } from "../../base/node-version";
import { type Entry, isName } from "./lock";

export interface Wanted {
  /** In the registry. */
  name: string;
  /** A range, or else a tag. */
  range: string;
}

export interface Releases {
  tags: Record<string, string>;
  versions: string[];
  entry(version: string): Entry;
}

const LOOSE = { loose: true };

const isAny = (range: string): boolean => range === "" || range === "*";

export const isRange = (spec: string): boolean => validRange(spec, LOOSE) !== null;

/** "@scope/a@^1" has the name "@scope/a". */
export function splitName(text: string): [name: string, spec: string] {
  const at = text.indexOf("@", 1);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

export function wantedBy(given: string, spec: string): Wanted {
  const [name, range] = spec.startsWith("npm:") ? splitName(spec.slice(4)) : [given, spec.trim()];
  const isTag = /^[\w-][\w.-]*$/.test(range) && !/\.(tgz|tar|tar\.gz)$/.test(range);
  if (isName(given) && isName(name) && (isRange(range) || isTag)) return { name, range };
  throw notInRegistry(spec ? `${given}@${spec}` : given);
}

export const notInRegistry = (what: string): Failure =>
  new Failure(
    "bad_dependency",
    `${what.slice(0, 300)} is not a package of the registry. Git, file, workspace and URL dependencies cannot be installed here. Name a published version, or copy its files into the project.`,
  );

/** A tag was looked up when the entry was made. */
export const fits = ({ name, range }: Wanted, entry: Entry, importedAs: string): boolean =>
  (entry.name ?? importedAs) === name &&
  (!isRange(range) || isAny(range) || satisfies(entry.version ?? "", range, LOOSE));

/** As npm picks: "latest" if it will do, else the highest, sparing those that it warns of. */
export function pick({ tags, versions, entry }: Releases, ranges: string[]): Entry | undefined {
  const exact = ranges.map((range) => (isRange(range) ? range : (tags[range] ?? range)));
  const isLatest = (version: string): number => Number(version === tags.latest);
  const isWanted = (version: string, range: string): boolean =>
    (isAny(range) && isLatest(version) > 0) ||
    satisfies(version, range === "latest" ? "*" : range, LOOSE);
  const best = versions
    .filter((version) => valid(version, LOOSE) && exact.every((range) => isWanted(version, range)))
    .sort((a, b) => isLatest(b) - isLatest(a) || compare(b, a, LOOSE));
  const isSound = ({ deprecated, engines }: Entry): boolean =>
    !deprecated && satisfies(NODE_VERSION, engines?.node ?? "*", LOOSE);
  const version = best.find((each) => isSound(entry(each))) ?? best[0];
  return version === undefined ? undefined : entry(version);
}

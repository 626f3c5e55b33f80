// PEP 440. The library parses and orders versions. Its own `satisfies` differs from pip on
// ">1.0rc1", "==1.0.*" and local versions, so clauses are matched here.
import { compare, explain, valid } from "@renovatebot/pep440";

export interface Clause {
  operator: string;
  version: string;
}

const CLAUSE = /^\s*(===|[=!~<>]=|[<>])\s*([^\s,;()]+)\s*$/;

export const isVersion = (text: string): boolean => valid(text) !== null;
export const isPreRelease = (version: string): boolean => explain(version)?.is_prerelease === true;
export const compareVersions = (a: string, b: string): number => compare(a, b);
export const isSameVersion = (a: string, b: string): boolean => compare(a, b) === 0;

/** Undefined unless it is a specifier. ">=3.6.*" is not one, but old packages have it. */
export function parseSpecifier(text: string): Clause[] | undefined {
  const clauses: Clause[] = [];
  for (const part of text.split(",").filter((each) => each.trim() !== "")) {
    const [, operator = "", given = ""] = CLAUSE.exec(part) ?? [];
    const bare = given.replace(/\.\*$/, "");
    if (operator !== "===" && !isVersion(bare)) return undefined;
    if (operator === "~=" && explain(bare)?.release.length === 1) return undefined;
    clauses.push({ operator, version: /^(==|!=|===)$/.test(operator) ? given : bare });
  }
  return clauses;
}

/** A pre-release is judged as any other version. */
export const satisfies = (version: string, clauses: readonly Clause[]): boolean =>
  clauses.every((clause) => meets(version, clause));

export const isExact = ({ operator, version }: Clause): boolean =>
  /^===?$/.test(operator) && !version.endsWith("*");

export const namesPreRelease = ({ operator, version }: Clause): boolean =>
  operator !== "!=" && isPreRelease(version);

function meets(version: string, { operator, version: bound }: Clause): boolean {
  if (operator === "===") return version.toLowerCase() === bound.toLowerCase();
  if (operator === "!=") return !meets(version, { operator: "==", version: bound });
  const [own, other] = [explain(version), explain(bound.replace(/\.\*$/, ""))];
  if (!own || !other) return false;
  const startsWith = (release: number[]): boolean =>
    own.epoch === other.epoch && release.every((part, at) => part === (own.release[at] ?? 0));
  if (bound.endsWith("*")) return startsWith(other.release);
  const order = compare(other.local ? version : own.public, bound);
  switch (operator) {
    case "~=":
      return order >= 0 && startsWith(other.release.slice(0, -1));
    case "<=":
      return order <= 0;
    case ">=":
      return order >= 0;
    case "<":
      // Nor is a pre-release of the bound below it.
      return compare(own.public, other.is_prerelease ? bound : `${other.public}.dev0`) < 0;
    case ">":
      // Nor is a post-release of the bound above it.
      return order > 0 && !isSameVersion(own.public.replace(/\.post.*/, ""), bound);
    default:
      return order === 0;
  }
}

// One requirement: PEP 508, and the hashes that a requirements file may give after it.
import { Failure, messageOf } from "../../base/failure";
import { holds } from "./markers";
import { normalName } from "./names";
import { type Clause, parseSpecifier } from "./versions";

export interface Requirement {
  /** As it was written, without a marker or hashes. */
  text: string;
  name: string;
  extras: string[];
  clauses: Clause[];
  marker?: string;
  /** SHA-256, in hex. If there are any, the file must have one of them. */
  hashes: string[];
}

const NAME = "[a-z\\d](?:[\\w.-]*[a-z\\d])?";
const PARTS = new RegExp(`^(${NAME})\\s*(?:\\[([^\\]]*)\\])?(.*)$`, "is");
const IS_NAME = new RegExp(`^${NAME}$`, "i");
const NOT_FROM_INDEX = /[@/\\]|^\.|\.(whl|zip|tar\.gz|tgz)(\[.*)?$/i;

export function parseRequirement(line: string): Requirement {
  const [whole = "", ...given] = line.trim().split(/\s--hash[=\s]/);
  const [, head = "", marker] = /^([^;]*)(?:;(.*))?$/s.exec(whole) ?? [];
  const text = head.trim();
  const bad = (why: string): Failure =>
    new Failure("bad_requirement", `"${whole.trim()}" is not a valid requirement: ${why}.`);
  if (NOT_FROM_INDEX.test(text))
    throw new Failure(
      "bad_requirement",
      `${text} is a file, a folder or an address. Packages are installed by name, from the index.`,
    );

  const [, name, list = "", rest = ""] = PARTS.exec(text) ?? [];
  if (!name) throw bad("it must begin with a package's name");
  const extras = list.split(",").flatMap((each) => each.trim() || []);
  if (!extras.every((each) => IS_NAME.test(each))) throw bad("separate extras by commas");
  const clauses = parseSpecifier(rest.trim().replace(/^\((.*)\)$/s, "$1"));
  if (!clauses) throw bad(`write a version as ${name}==1.2 or ${name}>=1.2,<2`);
  const hashes = given.map((each) => /^sha256:([\da-f]{64})$/i.exec(each.trim())?.[1] ?? "");
  if (hashes.includes("")) throw bad("a hash must be sha256: and 64 hex digits");
  try {
    if (marker !== undefined) holds(marker);
  } catch (error) {
    throw bad(messageOf(error));
  }
  return {
    text,
    name: normalName(name),
    extras: extras.map(normalName),
    clauses,
    marker,
    hashes: hashes.map((hash) => hash.toLowerCase()),
  };
}

export const applies = ({ marker }: Requirement, extra = ""): boolean =>
  marker === undefined || holds(marker, extra);

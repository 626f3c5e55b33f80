// What a wheel's METADATA says about installing it.
import { Failure, messageOf } from "../../base/failure";
import { holds } from "./markers";
import { label, normalName } from "./names";
import { parseRequirement, type Requirement } from "./requirement";
import { isSameVersion, isVersion } from "./versions";

export interface Metadata {
  summary: string;
  requiresPython: string;
  requires: string[];
  extras: string[];
}

type Named = { name: string; version: string };

export function readMetadata(bytes: Uint8Array, named: Named): Metadata {
  const [head = ""] = new TextDecoder().decode(bytes).split(/\r?\n\r?\n/, 1);
  const lines = head.replace(/\r?\n[ \t]+/g, " ").split(/\r?\n/);
  const all = (field: string): string[] =>
    lines
      .filter((line) => line.toLowerCase().startsWith(`${field}:`))
      .map((line) => line.slice(field.length + 1).trim());
  const [[name = ""], [version = ""]] = [all("name"), all("version")];
  const isSame = isVersion(version) && isSameVersion(version, named.version);
  if (normalName(name) !== named.name || !isSame)
    throw new Failure(
      "bad_package",
      `The wheel of ${label(named)} says that it is "${label({ name, version })}".`,
    );
  return {
    summary: all("summary")[0] ?? "",
    requiresPython: all("requires-python")[0] ?? "",
    requires: all("requires-dist"),
    extras: all("provides-extra").map(normalName),
  };
}

/** What it needs with this extra. A line that is for another extra may be anything, such as a URL. */
export function needsOf(named: Named, { requires }: Metadata, extra = ""): Requirement[] {
  try {
    return requires
      .filter((line) => !line.includes(";") || holds(line.slice(line.indexOf(";") + 1), extra))
      .map(parseRequirement);
  } catch (error) {
    const message = `${label(named)} needs what cannot be installed: ${messageOf(error)}`;
    throw new Failure("bad_package", message);
  }
}

// pip-lock.txt: a requirements file with one hash for each package, and no host.
import { Failure, messageOf } from "../../base/failure";
import { PIP_LOCK } from "./api";
import { label } from "./names";
import { parseRequirement } from "./requirement";
import { isVersion } from "./versions";

export interface Pin {
  name: string;
  version: string;
  hash: string;
  /** It was asked for by name, and is not there only because another needs it. */
  isRequested: boolean;
}

const RESTORE = `pip install -r ${PIP_LOCK}`;

export const notCached = (missing: Pin[]): string =>
  `The cache lacks ${missing.map(label).join(", ")}. Run ${RESTORE}.`;

export function readLock(text = ""): Map<string, Pin> {
  const pins = new Map<string, Pin>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [code = "", comment = ""] = line.split("#");
    if (code.trim() === "") continue;
    try {
      const { name, clauses, hashes } = parseRequirement(code);
      const [[clause], [hash]] = [clauses, hashes];
      if (clause?.operator !== "==" || !isVersion(clause.version) || !hash)
        throw new Error("It must be NAME==VERSION --hash=sha256:HASH.");
      if (pins.has(name)) throw new Error(`It names ${name} again.`);
      const isRequested = comment.trim() === "requested";
      pins.set(name, { name, version: clause.version, hash, isRequested });
    } catch (error) {
      throw new Failure(
        "bad_lock",
        `Line ${index + 1} of ${PIP_LOCK} cannot be read. ${messageOf(error)} Mend or remove that line, and run ${RESTORE}.`,
      );
    }
  }
  return pins;
}

export const byName = <Named extends { name: string }>(all: Iterable<Named>): Named[] =>
  [...all].sort((a, b) => (a.name < b.name ? -1 : 1));

export function writeLock(pins: Iterable<Pin>): string {
  const lines = byName(pins).map(
    ({ name, version, hash, isRequested }) =>
      `${name}==${version} --hash=sha256:${hash}${isRequested ? "  # requested" : ""}\n`,
  );
  return `# Written by pip. To fetch these again: ${RESTORE}\n${lines.join("")}`;
}

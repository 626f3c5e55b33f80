// What a file's name says: which release it is, and whether this interpreter can load it.
import { normalName } from "./names";
import { isVersion } from "./versions";

export interface FileFacts {
  version: string;
  kind: "usable" | "otherPlatform" | "source";
  /** Among a version's usable files, the lowest is the best. */
  rank: number;
}

/** Pyodide's own tags are from before PEP 783. */
const PLATFORMS = [
  "pyemscripten_2026_0_wasm32",
  "pyodide_2026_0_wasm32",
  "emscripten_5_0_3_wasm32",
];
const MINORS = Array.from({ length: 15 }, (_, older) => 14 - older);
const PURE = ["cp314-none", "py3-none", ...MINORS.map((minor) => `py3${minor}-none`)];
const COMPILED = ["cp314-cp314", ...MINORS.map((minor) => `cp3${minor}-abi3`), ...PURE];
const TAGS = [
  ...COMPILED.flatMap((tag) => PLATFORMS.map((platform) => `${tag}-${platform}`)),
  ...PURE.map((tag) => `${tag}-any`),
];

const WHEEL = /^([\w.]+)-([\w.!+]+)(?:-\d[\w.]*)?-([\w.]+)-([\w.]+)-([\w.]+)\.whl$/;
const SOURCE = /^(.+)-([^-]+)\.(?:zip|tgz|tar\.\w+)$/;

/** Undefined for a file that is no release of `name`. */
export function factsOf(file: string, name: string): FileFacts | undefined {
  const [, own = "", version = "", ...parts] = WHEEL.exec(file) ?? SOURCE.exec(file) ?? [];
  if (normalName(own) !== name || !isVersion(version)) return undefined;
  if (parts.length === 0) return { version, kind: "source", rank: 0 };
  const sets = parts.map((part) => part.split("."));
  const rank = TAGS.findIndex((tag) =>
    tag.split("-").every((part, at) => sets[at]?.includes(part)),
  );
  return { version, kind: rank < 0 ? "otherPlatform" : "usable", rank };
}

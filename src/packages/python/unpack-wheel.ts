// Lays a wheel's files out as an installer would. None of its code runs.
import { Failure, messageOf } from "../../base/failure";
import { toPack } from "../../base/platform";
import { checkFileSize } from "../../workspace/files";
import { zipEntries } from "../../workspace/transfer/read-zip";
import { type PackedFiles, packParts } from "../pack";
import type { Wheel } from "./api";
import type { Build, Catalog } from "./catalog";
import { type Metadata, needsOf, readMetadata } from "./metadata";
import { label, normalName, SITE_PACKAGES } from "./names";
import type { Stored } from "./stored";
import { satisfies } from "./versions";

/** Where each folder in a wheel's NAME.data goes. */
const SCHEME = new Map([
  ["purelib", [SITE_PACKAGES]],
  ["platlib", [SITE_PACKAGES]],
  ["scripts", ["bin"]],
  ["headers", ["include/python3.14"]],
  ["data", []],
]);

/** A wheel's data goes to the root, where the workspace is too. What is outside these is left out. */
const IN_INSTALLATION = /^(bin|etc|include|lib|share|usr)\//;

const NO_METADATA: Metadata = { summary: "", requiresPython: "", requires: [], extras: [] };

export interface Unpacking {
  catalog: Catalog;
  signal: AbortSignal;
  /** Hears of each file before it is read, and may throw. */
  count(bytes: number): void;
}

export async function unpackWheel(
  named: Omit<Wheel, "pack">,
  bytes: Uint8Array,
  { catalog, signal, count }: Unpacking,
): Promise<Stored> {
  const what = label(named);
  const build = catalog.built(named);
  const files: PackedFiles = new Map();
  try {
    const entries = await zipEntries(bytes, { signal });
    for (const { path, size, problem } of entries) {
      if (problem) throw new Error(`${path}: ${problem}`);
      checkFileSize(`${what}'s ${path}`, size);
      count(size);
    }
    for (const { path, read } of entries) {
      const place = placeOf(path, what, build);
      if (IN_INSTALLATION.test(place)) files.set(place, new Uint8Array(await read()));
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure && error.code !== "bad_zip") throw error;
    throw new Failure("bad_package", `${what} is damaged: ${messageOf(error)}`);
  }
  const own = build?.isLibrary ? NO_METADATA : readMetadata(metadataIn(files, named), named);
  const parts = packParts(files);
  return {
    ...named,
    metadata: build ? asBuilt(own, build, catalog) : own,
    size: parts.reduce((sum, { length }) => sum + length, 0),
    pack: toPack(parts),
  };
}

function placeOf(path: string, what: string, build?: Build): string {
  const names = path.split(/[/\\]/).filter((name) => name !== "" && name !== ".");
  if (names.includes("..") || /^([/\\]|[a-z]:)/i.test(path) || names.length === 0)
    throw new Failure("bad_package", `${what} has a path that leaves its folder: ${path}`);
  if (build?.isLibrary) return ["usr/lib", ...names].join("/");
  const [top = "", kind = "", ...rest] = names;
  if (!/-.*\.data$/.test(top)) return [SITE_PACKAGES, ...names].join("/");
  const folder = SCHEME.get(kind);
  if (!folder || rest.length === 0) throw new Error(`${path} has no place to be installed in.`);
  return [...folder, ...rest].join("/");
}

function metadataIn(files: PackedFiles, named: Omit<Wheel, "pack">): Uint8Array {
  for (const [path, bytes] of files) {
    const inner = path.slice(SITE_PACKAGES.length + 1);
    const [, name = ""] = /^([^/]+)-[^/-]+\.dist-info\/METADATA$/.exec(inner) ?? [];
    if (normalName(name) === named.name) return bytes;
  }
  throw new Failure("bad_package", `${label(named)} is damaged: it has no METADATA.`);
}

/**
 * Pyodide's list says what its builds need, shared libraries too, and leaves out what they do
 * without in a browser. The wheel's own bounds hold where that list keeps to them.
 */
function asBuilt(own: Metadata, build: Build, catalog: Catalog): Metadata {
  const bounded = needsOf(build, own).filter(({ name, clauses }) => {
    const version = build.depends.includes(name) && catalog.named(name)?.version;
    return version && satisfies(version, clauses);
  });
  const bounds = bounded.map(({ text }) => text.replace(/\[.*\]/, ""));
  const others = build.depends.filter((name) => !bounded.some((each) => each.name === name));
  const forExtras = own.requires.filter((line) => /;.*\bextra\b/.test(line));
  return { ...own, requires: [...bounds, ...others, ...forExtras] };
}

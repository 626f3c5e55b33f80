// Writes a simple index that any static server can serve, with what the harness's resolver chooses.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import "../src/base/node/polyfills.ts";
import { isRegistryAddress } from "../src/packages/names.ts";
import { Catalog } from "../src/packages/python/catalog.ts";
import { readLock } from "../src/packages/python/lock.ts";
import { Python } from "../src/packages/python/python-packages.ts";
import { readWanted } from "../src/packages/python/requirements-file.ts";
import { WheelCache } from "../src/packages/python/stored.ts";
import { packagesInMemory } from "../src/storage/packages.ts";
import { hashOf } from "../src/workspace/objects.ts";
import { readPyodidePackages } from "./pyodide-packages.ts";

const USAGE = `Usage: npm run python-index -- --out FOLDER [options] [PACKAGE...]
  -r FILE            A requirements file, or a pip-lock.txt
  --pre              Allow pre-releases
  --index-url URL    In place of the usual index
  --pyodide-url URL  In place of Pyodide's host: the folder of a Pyodide release
  --no-pyodide       Take everything from --index-url`;

const OPTIONS = {
  out: { type: "string" },
  requirement: { type: "string", short: "r", multiple: true },
  pre: { type: "boolean" },
  "index-url": { type: "string" },
  "pyodide-url": { type: "string" },
  "no-pyodide": { type: "boolean" },
} as const;

/** Paths in `args` are from `folder`. Nothing is written unless all could be fetched. */
export async function writePythonIndex(args: string[], folder: string): Promise<string> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { out, requirement = [], pre, "index-url": index } = values;
  if (!out || positionals.length + requirement.length === 0) throw new Error(USAGE);
  const { address, builds } = readPyodidePackages();
  const pyodide = values["no-pyodide"] ? undefined : (values["pyodide-url"] ?? address);
  if (!pyodide && !index) throw new Error("--no-pyodide needs --index-url.");
  if (![pyodide, index].every((each) => each === undefined || isRegistryAddress(each)))
    throw new Error("An address must be http or https, with no password or query.");

  const words = [...positionals, ...requirement.flatMap((file) => ["-r", file])];
  const wanted = readWanted(words, (name) => {
    const path = resolve(folder, name);
    return existsSync(path) && statSync(path).isFile() ? readFileSync(path) : undefined;
  });
  const fetched = new Map<string, { file: string; bytes: Uint8Array }>();
  const supply = {
    pyodide,
    index,
    catalog: new Catalog(builds),
    cache: new WheelCache(packagesInMemory()),
    onFile: (hash: string, file: string, bytes: Uint8Array) => fetched.set(hash, { file, bytes }),
  };
  const task = { signal: new AbortController().signal, onProgress: console.error };
  const { lock, warnings } = await new Python(() => supply).pip({ pre, ...wanted }, task);

  const pins = [...readLock(lock).values()];
  const root = resolve(folder, out);
  mkdirSync(root, { recursive: true });
  for (const { name, hash } of pins) {
    const { file, bytes } = fetched.get(hash) ?? {};
    if (!file || !bytes) throw new Error(`${name} was chosen, but not fetched.`);
    mkdirSync(join(root, name), { recursive: true });
    writeFileSync(join(root, name, file), bytes);
    await listFiles(join(root, name));
  }
  const projects = readdirSync(root).filter((name) => existsSync(join(root, name, "index.html")));
  writePage(
    root,
    projects.map((name) => [`${encodeURIComponent(name)}/`, name]),
  );
  return [
    ...warnings.map((text) => `WARNING: ${text}`),
    `Wrote to ${out}: ${pins.map(({ name, version }) => `${name}-${version}`).join(" ")}`,
  ].join("\n");
}

/** Those of earlier runs stay. */
async function listFiles(folder: string): Promise<void> {
  const links: string[][] = [];
  for (const file of readdirSync(folder).filter((name) => /\.(whl|zip)$/.test(name))) {
    const hash = await hashOf(new Uint8Array(readFileSync(join(folder, file))));
    // Not every server decodes the "+" of a local version.
    links.push([`${encodeURI(file)}#sha256=${hash}`, file]);
  }
  writePage(folder, links);
}

function writePage(folder: string, links: string[][]): void {
  const anchors = links.map(([href, text]) => `<a href="${href}">${text}</a><br>\n`);
  const page = `<!DOCTYPE html>\n<title>Python packages</title>\n${anchors.join("")}`;
  writeFileSync(join(folder, "index.html"), page);
}

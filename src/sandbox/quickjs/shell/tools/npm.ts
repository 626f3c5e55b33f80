import path from "path-browserify";
import type { Tool } from "../system/call";
import type { Files } from "../system/files";
import { quoteIfNeeded } from "../text/escapes";
import { NO_INSTALL } from "./absent";

const VERSION = "10.9.0";
const SHORTHANDS = new Map([
  ["test", "test"],
  ["t", "test"],
  ["start", "start"],
  ["stop", "stop"],
]);

interface Manifest {
  name?: string;
  version?: string;
  scripts?: Record<string, string>;
}

/** Runs the scripts of a package.json, and nothing else. */
export const npm: Tool = async (call) => {
  const { files, args } = call;
  const { options, words, prefix } = splitArguments(args);
  const [verb = "", ...operands] = words;
  if (!verb && (options.includes("-v") || options.includes("--version"))) {
    return call.print(`${VERSION}\n`);
  }
  if (verb !== "run" && verb !== "run-script" && !SHORTHANDS.has(verb)) throw new Error(NO_INSTALL);

  const start = path.resolve(files.cwd, prefix ?? ".");
  if (prefix !== undefined && !files.exists(path.join(start, "package.json")))
    throw new Error(`there is no package.json in ${start}.`);
  const { folder, manifest } = findManifest(files, start);
  const scripts = new Map(Object.entries(manifest.scripts ?? {}));
  if (!scripts.has("start") && files.exists(`${folder}/server.js`)) {
    scripts.set("start", "node server.js");
  }
  const name = SHORTHANDS.get(verb) ?? operands.shift();
  const listing = [...scripts].map(([name, script]) => `  ${name}\n    ${script}\n`).join("");
  if (name === undefined) return call.print(listing);
  if (!scripts.has(name)) {
    if (options.includes("--if-present")) return;
    throw new Error(
      `Missing script: "${name}". The scripts are:\n${listing.trimEnd() || "  none"}`,
    );
  }

  const isSilent = options.some((option) => /^(-s|--silent)$/.test(option));
  const label = manifest.name && manifest.version ? `${manifest.name}@${manifest.version} ` : "";
  for (const event of [`pre${name}`, name, `post${name}`].filter((event) => scripts.has(event))) {
    const script = [
      scripts.get(event),
      ...(event === name ? operands.map(quoteIfNeeded) : []),
    ].join(" ");
    if (!isSilent) await call.print(`\n> ${label}${event}\n> ${script}\n\n`);
    const env = {
      ...call.env,
      PWD: folder,
      INIT_CWD: files.cwd,
      npm_lifecycle_event: event,
      npm_package_name: `${manifest.name ?? ""}`,
      npm_package_version: `${manifest.version ?? ""}`,
    };
    const process = call.process.fork();
    process.files = files.in(folder);
    call.status = await call.spawn(["sh", "-c", script], process, env);
    if (call.status !== 0) return;
  }
};

/** Options before `--` are npm's own. */
function splitArguments(args: string[]): { options: string[]; words: string[]; prefix?: string } {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const own = args.slice(0, end).flatMap((arg) => arg.split(/(?<=^--prefix)=/));
  const at = own.findIndex((arg) => arg === "--prefix" || arg === "-C");
  const [, prefix] = at < 0 ? [] : own.splice(at, 2);
  return {
    prefix,
    options: own.filter((arg) => arg.startsWith("-")),
    words: [...own.filter((arg) => !arg.startsWith("-")), ...args.slice(end + 1)],
  };
}

function findManifest(files: Files, folder: string): { folder: string; manifest: Manifest } {
  const file = path.join(folder, "package.json");
  if (!files.exists(file)) {
    if (folder === "/") throw new Error("there is no package.json here or in a folder above.");
    return findManifest(files, path.dirname(folder));
  }
  const text = new TextDecoder().decode(files.read(file));
  try {
    return { folder, manifest: { ...JSON.parse(text) } };
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${error}`);
  }
}

import { type Command, defineCommand, type IFileSystem } from "just-bash/browser";
import path from "path-browserify";
import { NO_INSTALL } from "./absent";
import { takeLiveFlag } from "./live-output";
import type { Machine, RunScript } from "./machine";
import { Transcript } from "./transcript";
import { quote } from "./words";

const VERSION = "10.9.0";
const MAX_DEPTH = 16;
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

/** Runs the scripts of a package.json, and nothing else. just-bash prints what this throws. */
export function npmCommand({ run }: Machine, runScript: RunScript, depth: number): Command {
  return defineCommand("npm", async (given, context) => {
    const { live, args } = takeLiveFlag(given);
    const { options, words, prefix } = splitArguments(args);
    const [verb = "", ...operands] = words;
    if (!verb && (options.includes("-v") || options.includes("--version"))) {
      return { exitCode: 0, stdout: `${VERSION}\n`, stderr: "" };
    }
    if (verb !== "run" && verb !== "run-script" && !SHORTHANDS.has(verb))
      throw new Error(NO_INSTALL);
    if (depth >= MAX_DEPTH) throw new Error(`scripts are nested over ${MAX_DEPTH} deep.`);

    const start = path.resolve(context.cwd, prefix ?? ".");
    if (prefix !== undefined && !(await context.fs.exists(path.join(start, "package.json"))))
      throw new Error(`there is no package.json in ${start}.`);
    const { folder, manifest } = await findManifest(context.fs, start);
    const scripts = new Map(Object.entries(manifest.scripts ?? {}));
    if (!scripts.has("start") && (await context.fs.exists(`${folder}/server.js`))) {
      scripts.set("start", "node server.js");
    }
    const name = SHORTHANDS.get(verb) ?? operands.shift();
    const listing = [...scripts].map(([name, script]) => `  ${name}\n    ${script}\n`).join("");
    if (name === undefined) return { exitCode: 0, stdout: listing, stderr: "" };
    const transcript = new Transcript(run, live);
    if (!scripts.has(name)) {
      if (options.includes("--if-present")) return transcript.result(0);
      throw new Error(
        `Missing script: "${name}". The scripts are:\n${listing.trimEnd() || "  none"}`,
      );
    }

    const isSilent = options.some((option) => /^(-s|--silent)$/.test(option));
    const label = manifest.name && manifest.version ? `${manifest.name}@${manifest.version} ` : "";
    for (const event of [`pre${name}`, name, `post${name}`].filter((event) => scripts.has(event))) {
      const script = [scripts.get(event), ...(event === name ? operands.map(quote) : [])].join(" ");
      if (!isSilent) transcript.write("stdout", `\n> ${label}${event}\n> ${script}\n\n`);
      const env = {
        ...context.exportedEnv,
        PWD: folder,
        INIT_CWD: context.cwd,
        npm_lifecycle_event: event,
        npm_package_name: `${manifest.name ?? ""}`,
        npm_package_version: `${manifest.version ?? ""}`,
      };
      const { exitCode, stdout, stderr } = await runScript(script, {
        cwd: folder,
        env,
        live,
        depth: depth + 1,
        stdin: String(context.stdin),
        signal: context.signal,
      });
      transcript.write("stdout", stdout);
      transcript.write("stderr", stderr);
      if (exitCode !== 0) return transcript.result(exitCode);
    }
    return transcript.result(0);
  });
}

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

async function findManifest(
  fs: IFileSystem,
  folder: string,
): Promise<{ folder: string; manifest: Manifest }> {
  const file = path.join(folder, "package.json");
  if (!(await fs.exists(file))) {
    if (folder === "/") throw new Error("there is no package.json here or in a folder above.");
    return findManifest(fs, path.dirname(folder));
  }
  const text = new TextDecoder().decode(await fs.readFileBuffer(file));
  try {
    return { folder, manifest: { ...JSON.parse(text) } };
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${error}`);
  }
}

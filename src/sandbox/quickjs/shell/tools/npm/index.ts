import path from "path-browserify";
import { encode } from "../../system/bytes";
import type { Call, Tool } from "../../system/call";
import { unsupported } from "../../system/endings";
import { changePackages } from "./install";
import { npx } from "./npx";
import { type Arguments, projectFolder, readManifest, splitArguments, textOf } from "./project";
import { runScript } from "./scripts";

export { npx };

const VERSION = "10.9.0";

type Command = (call: Call, given: Arguments) => void | Promise<void>;

const script =
  (name: string): Command =>
  (call, given) =>
    runScript(call, { ...given, words: [name, ...given.words] });

/** By their names, the usual one first. */
const COMMANDS: Record<string, Command> = {
  "install i add": (call, given) => changePackages(call, "install", given),
  "ci clean-install": (call, given) => changePackages(call, "ci", given),
  "uninstall remove rm un r": (call, given) => changePackages(call, "uninstall", given),
  "update up upgrade": (call, given) => changePackages(call, "update", given),
  "ls list": list,
  init,
  "exec x"(call, { options, words, prefix }) {
    if (prefix !== undefined) throw unsupported("npm exec --prefix", "Use cd first.");
    call.args = [...options, "--", ...words];
    return npx(call);
  },
  "run run-script": runScript,
  "test t": script("test"),
  start: script("start"),
  stop: script("stop"),
};

export const npm: Tool = (call) => {
  const {
    words: [verb = "", ...words],
    ...given
  } = splitArguments(call.args);
  if (!verb && given.options.some((option) => /^(-v|--version)$/.test(option)))
    return call.print(`${VERSION}\n`);
  const [, command] =
    Object.entries(COMMANDS).find(([names]) => names.split(" ").includes(verb)) ?? [];
  if (command) return command(call, { ...given, words });
  const known = Object.keys(COMMANDS).map((names) => names.split(" ")[0]);
  throw unsupported(`npm ${verb}`.trim(), `It has ${known.join(", ")}.`);
};

function init(call: Call, { words, prefix }: Arguments): Promise<void> | undefined {
  if (words.length > 0) throw unsupported(`npm init ${words[0]}`, "Write the project's files.");
  const { files } = call;
  const folder = files.resolve(prefix ?? ".");
  const file = `${folder}/package.json`;
  if (files.exists(file)) return call.print(`${file} is already there.\n`);
  const scripts = { test: 'echo "Error: no test specified" && exit 1' };
  const manifest = { name: path.basename(folder), version: "1.0.0", main: "index.js", scripts };
  files.write(file, encode(`${JSON.stringify(manifest, null, 2)}\n`));
  return call.print(`Wrote to ${file}\n`);
}

/** The project's own dependencies, or the packages that are named. */
async function list(call: Call, { options, words, prefix }: Arguments): Promise<void> {
  const option = options.find((each) => each !== "--depth=0");
  if (option) throw unsupported(`the option ${option}`, "package-lock.json has the whole tree.");
  const folder = projectFolder(call.files, prefix);
  const { dependencies, devDependencies } = readManifest(call.files, folder);
  const names = words.length > 0 ? words : Object.keys({ ...dependencies, ...devDependencies });
  for (const name of names.sort()) {
    const at = `${folder}/node_modules/${name}`;
    const isThere = textOf(call.files, `${at}/package.json`) !== undefined;
    if (!isThere) call.status = 1;
    await call.print(
      isThere ? `${name}@${readManifest(call.files, at).version}\n` : `${name} is not installed\n`,
    );
  }
}

import path from "path-browserify";
import { WORKSPACE_ROOT } from "../../../../../workspace/paths";
import type { Call, Environment, Tool } from "../../system/call";
import { unsupported } from "../../system/endings";
import type { Files } from "../../system/files";
import { askToInstall, inWorkspace } from "./install";
import { foldersUp, projectFolder, readManifest, withPrograms } from "./project";

/** What is not in the project lies here, for one run. */
const BORROWED = `${WORKSPACE_ROOT}/node_modules/.npx`;

/** The shell's own take the place of these. */
const BUILT_IN = /^(jest|vitest|mocha|node|npm|tsx|ts-node|nyc|c8)$/;

/** The nearest of that name in a node_modules. */
const installed = (files: Files, name: string): string | undefined =>
  foldersUp(files.cwd)
    .map((folder) => `${folder}/node_modules/${name}`)
    .find(files.exists);

export const isAtHand = (files: Files, program: string): boolean =>
  BUILT_IN.test(program) || (/^\w/.test(program) && !!installed(files, `.bin/${program}`));

export const npx: Tool = async (call) => {
  const rest = [...call.args];
  const packages: string[] = [];
  let mayInstall = true;
  while (rest[0]?.startsWith("-")) {
    const option = rest.shift() as string;
    if (option === "--") break;
    if (option === "-p" || option === "--package") packages.push(rest.shift() ?? "");
    else if (option.startsWith("--package=")) packages.push(option.slice("--package=".length));
    else if (option === "--no" || option === "--no-install") mayInstall = false;
    else if (!/^(-[yqs]|--yes|--quiet|--silent|--prefer-offline)$/.test(option))
      throw unsupported(`the option ${option}`, "It takes -y, -p PACKAGE and --no.");
  }
  const [typed, ...args] = rest.filter((arg, index) => index !== 1 || arg !== "--");
  if (typed === undefined) throw new Error("name a program to run.");

  const { files } = call;
  const name = typed.replace(/(?<=.)@.*/, "");
  const isInstalled = (name: string) =>
    /^[@\w]/.test(name) && installed(files, `${name}/package.json`);
  const isHere = packages.length > 0 ? packages.every(isInstalled) : isAtHand(files, typed);
  const run = async (program: string, env: Environment): Promise<void> => {
    call.status = await call.spawn([program, ...args], undefined, env);
  };
  if (isHere || BUILT_IN.test(name)) return run(name, withPrograms(call, files.cwd));
  const own = packages.length === 0 && isInstalled(typed);
  if (own) {
    const { bin = {} } = readManifest(files, path.dirname(own));
    const programs = typeof bin === "string" ? [path.basename(name)] : Object.keys(bin);
    return run(chooseProgram(name, programs), withPrograms(call, files.cwd));
  }
  if (!mayInstall) throw new Error(`${typed} is not installed. Run npm install first.`);
  // The package of that name is not the compiler.
  if (typed === "tsc" && packages.length === 0) return run(typed, call.env);

  const programs = await borrow(call, packages.length > 0 ? packages : [typed], name);
  const program = packages.length > 0 ? typed : chooseProgram(name, programs);
  const { PATH } = withPrograms(call, files.cwd);
  await run(program, { ...call.env, PATH: `${BORROWED}/node_modules/.bin:${PATH}` });
};

/** Gives the programs of the package `name`. */
async function borrow(call: Call, names: string[], name: string): Promise<string[]> {
  const request = { action: "install", names, manifest: "{}" } as const;
  const { mounts, added } = await askToInstall(call, projectFolder(call.files), request);
  call.caller.machine.run.tree.remount(inWorkspace(BORROWED), mounts);
  call.process.complain(`npx: using ${added.join(" and ")}, which the project does not have.`);
  return Object.keys(mounts.find(({ path }) => path === `node_modules/${name}`)?.bin ?? {});
}

function chooseProgram(name: string, programs: string[]): string {
  const [only, second] = programs;
  const program = second ? programs.find((each) => each === name.replace(/.*\//, "")) : only;
  if (program) return program;
  const advice = second ? `Choose one: npx -p ${name} ${programs.join("|")}` : "Import it in code.";
  throw new Error(`${name} has ${second ? "several programs" : "no program"}. ${advice}`);
}

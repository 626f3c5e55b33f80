// cd, pushd and popd.
import type { Call } from "../../system/call";
import { operandsOf, readOptions } from "../../system/options";
import type { Builtin, Shell } from "../shell";

function enter({ process, variables }: Shell, folder: string): void {
  const { files } = process;
  if (folder !== "" && files.find(folder) !== "folder")
    throw new Error(`${folder}: Not a directory`);
  process.files = files.in(folder);
  variables.set("OLDPWD", files.cwd);
  variables.set("PWD", process.files.cwd);
}

export const cd: Builtin = async (call, shell) => {
  const [given] = operandsOf(readOptions(call.args, "L P"), 0, 1);
  const variable = given === "-" ? "OLDPWD" : "HOME";
  const folder = given === undefined || given === "-" ? shell.variables.get(variable) : given;
  if (folder === undefined) throw new Error(`${variable} not set`);
  enter(shell, folder);
  if (given === "-") await call.printLines([call.files.cwd]);
};

async function showStack(call: Call, { folders, variables }: Shell): Promise<void> {
  const home = variables.get("HOME") || "~";
  const short = (folder: string) =>
    `${folder}/`.startsWith(`${home}/`) ? folder.replace(home, "~") : folder;
  await call.printLines([[call.files.cwd, ...folders].map(short).join(" ")]);
}

export const pushd: Builtin = (call, shell) => {
  const { cwd } = call.files;
  enter(shell, operandsOf(readOptions(call.args, ""), 1, 1)[0] ?? "");
  shell.folders.unshift(cwd);
  return showStack(call, shell);
};

export const popd: Builtin = (call, shell) => {
  operandsOf(readOptions(call.args, ""), 0, 0);
  const folder = shell.folders.shift();
  if (folder === undefined) throw new Error("directory stack empty");
  enter(shell, folder);
  return showStack(call, shell);
};

// Scripts call yarn and pnpm to run other scripts and programs. That much they do here.
import { ELSEWHERE } from "../../../elsewhere";
import type { Tool } from "../../system/call";
import { StatusError } from "../../system/endings";
import { isAtHand, npx } from "./npx";
import { projectFolder, readManifest, textOf } from "./project";
import { runScript } from "./scripts";

const manager: Tool = (call) => {
  const { files, args } = call;
  const [, verb] = /^(run|exec)$/.exec(`${args[0]}`) ?? [];
  const words = args.slice(verb ? 1 : 0).filter((arg, at) => at !== 1 || arg !== "--");
  const [name = ""] = words;
  const folder = projectFolder(files);
  const { scripts } = textOf(files, `${folder}/package.json`) ? readManifest(files, folder) : {};
  const isOwnCommand = !verb && /^(install|add|remove|publish|version|pack)$/.test(name);
  if (verb !== "exec" && !isOwnCommand && Object.hasOwn(scripts ?? {}, name))
    return runScript(call, { options: [], words });
  if (isOwnCommand || !isAtHand(files, name))
    throw new StatusError(`runs only a project's scripts and programs. Use npm. ${ELSEWHERE}`, 127);
  call.args = words;
  return npx(call);
};

const corepack: Tool = async (call) => {
  const [name = "", ...rest] = call.args;
  const [, program] = /^(npm|npx|yarn|pnpm)(@|$)/.exec(name) ?? [];
  if (!program) throw new StatusError("runs only npm, yarn and pnpm here. Use npm.", 127);
  call.status = await call.spawn([program, ...rest]);
};

// A script that looks for one of them does better with npm.
manager.isAbsent = true;
corepack.isAbsent = true;

export const otherManagers: Record<string, Tool> = { yarn: manager, pnpm: manager, corepack };

import { writeConfig } from "../../../../workspace/git/config";
import { BRANCHES } from "../../../../workspace/git/refs";
import { readArguments } from "../arguments";
import { fatal, refused } from "../errors";
import { writeFile } from "../objects";
import type { Invocation } from "../repository";
import { isBranchName } from "./branch";

export async function init({ call, here, settings }: Invocation, args: string[]): Promise<void> {
  const { options } = readArguments(args, "q|quiet b|initial-branch=");
  const [folder = ".", extra] = options.operands;
  if (extra !== undefined) throw refused(`the second folder ${extra}`);
  const git = here.resolve(`${folder}/.git`);
  const exists = here.isFile(`${git}/HEAD`);
  const branch = options.get("b") ?? new Map(settings).get("init.defaultbranch") ?? "master";
  if (!isBranchName(branch)) throw fatal(`invalid initial branch name: '${branch}'`);
  if (!exists) {
    const core = { repositoryformatversion: "0", filemode: "false", bare: "false" };
    writeFile(here, `${git}/HEAD`, `ref: ${BRANCHES}${branch}\n`);
    writeFile(
      here,
      `${git}/config`,
      writeConfig(Object.entries(core).map(([key, value]) => [`core.${key}`, value])),
    );
  } else if (options.has("b"))
    call.process.complain(`warning: re-init: ignored --initial-branch=${branch}`);
  if (!options.has("q"))
    await call.print(
      `${exists ? "Reinitialized existing" : "Initialized empty"} Git repository in ${git}/\n`,
    );
}

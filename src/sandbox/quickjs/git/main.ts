// Git. A bundle of its own, which shares no class with the shell that imports it.
import type { Call } from "../shell/system/call";
import { add } from "./commands/add";
import { branch } from "./commands/branch";
import { checkout } from "./commands/checkout";
import { commit } from "./commands/commit";
import { diff } from "./commands/diff";
import { init } from "./commands/init";
import { log } from "./commands/log";
import { restore } from "./commands/restore";
import { show } from "./commands/show";
import { status } from "./commands/status";
import { fatal, GitError, refused } from "./errors";
import { type Invocation, Repository } from "./repository";

const COMMANDS = new Map(
  Object.entries({ status, diff, log, show, add, commit, branch, checkout, restore }),
);
const THERE_ARE = `There are ${[...COMMANDS.keys()].join(", ")} and init.`;

/** What there is instead, for the commands that people try first. */
const INSTEAD = {
  switch: "Use git checkout BRANCH, or git checkout -b BRANCH for a new one.",
  "rm mv": "Use the shell's rm or mv, and then git add -A.",
  revert: "Use git restore --source=REV PATH, and commit.",
  reset:
    "To unstage, use git restore --staged PATH. To discard edits, use git checkout -f. To move a branch, use git checkout -B BRANCH REV, or git commit --amend.",
  stash: "Commit on a new branch, or read the old file with git show HEAD:PATH.",
  config:
    "A commit needs no settings. To name its author, use git -c user.name=NAME -c user.email=ADDRESS commit.",
  "rev-parse rev-list": "Use git log -1 --format=%H REV or git branch --show-current.",
  grep: "Use rg.",
  "ls-files": "Use rg --files, and git status -s to tell which are untracked.",
  blame: "Use git log -p -- PATH.",
  "clone fetch pull push remote": "There is no network.",
};

const SETTINGS =
  /^(user\.(name|email)|core\.(quotepath|autocrlf|pager)|init\.defaultbranch|safe\.directory)=|^(color\.ui|commit\.gpgsign)=(false|never)$/;

async function run(call: Call): Promise<void> {
  const invocation: Invocation = { call, here: call.files, settings: [] };
  const args = [...call.args];
  const variable = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"].find((name) => call.env[name]);
  if (variable) throw refused(variable, "Use git -C FOLDER.");
  while (args[0]?.startsWith("-")) {
    const option = args.shift();
    if (option === "--no-pager" || option === "-P") continue;
    const value = args.shift() ?? "";
    if (option === "-C") {
      if (!invocation.here.isFolder(value))
        throw fatal(`cannot change to '${value}': No such file or directory`);
      invocation.here = invocation.here.in(value);
    } else if (option === "-c") {
      const [key = "", setting = ""] = value.split(/=(.*)/s);
      if (!SETTINGS.test(value.toLowerCase())) throw refused(`the setting ${value}`);
      invocation.settings.push([key.toLowerCase(), setting]);
    } else throw refused(`the option ${option}`, `It takes -C, -c and --no-pager. ${THERE_ARE}`);
  }
  const name = args.shift();
  if (name === undefined) throw new GitError(`usage: git <command>. ${THERE_ARE}`, 1);
  if (name === "init") return init(invocation, args);
  const command = COMMANDS.get(name);
  const [, advice = ""] =
    Object.entries(INSTEAD).find(([names]) => names.split(" ").includes(name)) ?? [];
  if (!command) throw refused(`the command ${name}`, `${THERE_ARE} ${advice}`);
  await command(new Repository(invocation), args);
}

export async function git(call: Call): Promise<void> {
  try {
    await run(call);
  } catch (error) {
    // The shell ends a command by throwing what is no Error.
    if (!(error instanceof Error)) throw error;
    const isRefusal = "status" in error;
    const prefix = error instanceof GitError ? "" : isRefusal ? "git: " : "fatal: ";
    call.process.complain(prefix + error.message.trimEnd());
    call.status = isRefusal ? Number(error.status) : 128;
  }
}

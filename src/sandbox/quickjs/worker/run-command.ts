import { messageOf } from "../../../base/failure";
import { Queue } from "../../../base/queue";
import type { CommandTask, Ending } from "../protocol";
import type * as Shell from "../shell/main";
import { execute } from "./execute";
import type { Run } from "./run";
import { syntaxErrorIn } from "./syntax-check";

let failedLoads = 0;

/** Runs a command in the shell, which is large and so loads on first use. */
export async function runCommand(
  run: Run,
  { command, shell: state, shellUrl, jqUrl, runnersUrl }: CommandTask,
): Promise<Ending> {
  let shell: typeof Shell;
  try {
    // A browser may remember that an address failed.
    shell = await import(/* @vite-ignore */ `${shellUrl}#${failedLoads}`);
  } catch (error) {
    failedLoads++;
    run.print("stderr", `The shell did not load. Check the network. (${messageOf(error)})\n`);
    return { exitCode: 126, shell: state };
  }
  // `xargs -P` starts several at once.
  const turns = new Queue();
  return shell.runShell(command, state, {
    run,
    jqUrl,
    runnersUrl,
    syntaxErrorIn: (file, text) => syntaxErrorIn(run.tree, file, text),
    spawn: (process) => turns.run(async () => (await execute(run, process)).exitCode),
  });
}

// How a script is read, and how a shell runs to its end.
import { type ParsedScript, parse } from "unbash";
import { messageOf } from "../../../../base/failure";
import { Jump, StatusError } from "../system/endings";
import type { Shell } from "./shell";

const MAX_RUNNING = 2000;

/** The parser makes what it can of a broken script, which must not be run. */
export function checked(script: ParsedScript | undefined, source: string): ParsedScript {
  const [error] = script ? (script.errors ?? []) : [{ message: "nested too deep", pos: 0 }];
  if (script && !error) return script;
  const line = source.slice(0, error?.pos).split("\n").length;
  throw new StatusError(`line ${line}: syntax error: ${error?.message}`, 2);
}

export async function runText(shell: Shell, text: string): Promise<number> {
  const { source } = shell;
  shell.source = text;
  try {
    const script = checked(parse(text), text);
    if (shell.options.has("noexec")) return 0;
    return await shell.nested(() => shell.system.evaluate(shell, script));
  } finally {
    shell.source = source;
  }
}

/** The script goes on with the `$?` that it had. */
export async function runTrap(shell: Shell, text: string): Promise<number> {
  const { inTrap, status } = shell;
  shell.inTrap = true;
  try {
    return await runText(shell, text);
  } finally {
    Object.assign(shell, { inTrap, status });
  }
}

async function statusOf(shell: Shell, act: () => Promise<number>): Promise<number> {
  try {
    return await act();
  } catch (error) {
    if (error instanceof Jump) return /break|continue/.test(error.kind) ? 0 : error.value;
    try {
      shell.process.complain(`bash: ${messageOf(error)}`);
    } catch {
      // Its reader has gone.
    }
    return error instanceof StatusError ? error.status : 1;
  }
}

/** Runs all that a shell or subshell does, then its trap, and waits for its jobs. It never throws. */
export async function runToEnd(shell: Shell, act: () => Promise<number>): Promise<number> {
  const { system, process } = shell;
  system.running++;
  let status = await statusOf(shell, () => {
    if (system.running > MAX_RUNNING)
      process.limits.stop(`the limit of ${MAX_RUNNING} subshells at once is exceeded.`);
    return shell.nested(act);
  });
  const trap = shell.traps.get("EXIT");
  if (trap) {
    shell.status = status;
    status = await statusOf(shell, () => runTrap(shell, trap).then(() => status));
  }
  for (const close of shell.closers.splice(0)) await close();
  await Promise.all(shell.jobs.values());
  system.running--;
  return statusOf(shell, async () => {
    process.limits.check();
    return status;
  });
}

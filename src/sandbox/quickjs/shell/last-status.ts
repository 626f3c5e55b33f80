// `$?` travels from one command to the next among the state's variables.
import type { ShellState } from "../../sandbox";

type Variables = ShellState["env"];

export function keepStatus(env: Variables, exitCode: number): Variables {
  return exitCode === 0 ? env : { ...env, "?": `${exitCode}` };
}

/** just-bash cannot be given a status. The `exit` shares the first line, so that none moves. */
export function restoreStatus(
  command: string,
  { "?": status, ...env }: Variables = {},
): { script: string; env: Variables } {
  return { script: Number(status) > 0 ? `(exit ${Number(status)}); ${command}` : command, env };
}

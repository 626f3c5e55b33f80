// The builtins that decide what runs next.
import type { Call } from "../../system/call";
import { Jump, unsupported } from "../../system/endings";
import { quote } from "../../text/escapes";
import { runText } from "../scripts";
import type { Builtin } from "../shell";

function numberIn({ args: [text] }: Call, otherwise: number): number {
  if (text !== undefined && !/^[-+]?\d+$/.test(text))
    throw new Error(`${text}: numeric argument required`);
  return Number(text ?? otherwise);
}

export const leave: Builtin = (call, shell) => {
  call.failure = 2;
  if (call.name === "return" && !shell.variables.inFunction && shell.sourcing === 0)
    throw new Error("can only return from a function or a sourced script");
  try {
    call.status = numberIn(call, shell.status) & 255;
  } catch (error) {
    call.fail(error);
  }
  throw new Jump(call.name === "exit" ? "exit" : "return", call.status);
};

export const leaveLoop: Builtin = (call, { loops }) => {
  const levels = Math.min(numberIn(call, 1), loops);
  if (levels > 0) throw new Jump(call.name === "break" ? "break" : "continue", levels);
  call.process.complain(`${call.name}: only meaningful in a loop`);
};

export const shift: Builtin = (call, shell) => {
  const count = numberIn(call, 1);
  if (count < 0 || count > shell.args.length) call.status = 1;
  else shell.args = shell.args.slice(count);
};

export const evaluateArgs: Builtin = async (call, shell) => {
  call.status = await runText(shell, call.args.join(" "));
};

export const source: Builtin = async (call, shell) => {
  const [file = "", ...given] = call.args;
  const { args, variables } = shell;
  const text = await call.text(file);
  const callers = variables.entries("BASH_SOURCE").map(([, name]) => name);
  variables.setArray("BASH_SOURCE", [file, ...callers]);
  if (given.length > 0) shell.args = given;
  shell.sourcing++;
  try {
    call.status = await runText(shell, text);
  } catch (error) {
    if (!(error instanceof Jump && error.kind === "return")) throw error;
    call.status = error.value;
  } finally {
    shell.sourcing--;
    if (given.length > 0) shell.args = args;
    variables.setArray("BASH_SOURCE", callers);
  }
};

/** Its redirections have been made to last already. */
export const exec: Builtin = async ({ args }, shell) => {
  if (args.length === 0) return;
  shell.traps.clear();
  throw new Jump("exit", await shell.system.invoke(shell, args));
};

/** No signal ever arrives, so only EXIT and ERR do anything. */
export const trap: Builtin = async (call, { traps }) => {
  const args = call.args.filter((arg) => arg !== "--");
  const [action, ...names] = args.length === 1 && args[0] !== "-p" ? ["-", ...args] : args;
  if (action === undefined || action === "-p")
    return call.printLines([...traps].map(([name, text]) => `trap -- ${quote(text)} ${name}`));
  for (const given of names) {
    const name = given === "0" ? "EXIT" : given.toUpperCase();
    if (name === "DEBUG" || name === "RETURN") throw unsupported(name, "Use EXIT or ERR.");
    if (action === "-") traps.delete(name);
    else traps.set(name, action);
  }
};

export const wait: Builtin = async (call, { jobs }) => {
  if (call.args.length === 0) await Promise.all(jobs.values());
  for (const id of call.args) {
    const job = jobs.get(id);
    if (!job) throw unsupported(`'${id}'`, "Give the $! of a job, or nothing.");
    call.status = await job;
  }
};

// set, shopt and getopts.
import { unsupported } from "../../system/endings";
import { readOptions } from "../../system/options";
import { quoteIfNeeded } from "../../text/escapes";
import { SET_LETTERS } from "../parameters";
import type { Builtin, Shell } from "../shell";

const SET_NAMES = [...SET_LETTERS.values(), "pipefail"];
const SHOPT_NAMES =
  "dotglob extglob failglob globstar inherit_errexit lastpipe nocaseglob nocasematch nullglob".split(
    " ",
  );

function turn(shell: Shell, name: string, isOn: boolean, known: string[]): void {
  if (!known.includes(name))
    throw unsupported(`the option ${name}`, `There are ${known.join(", ")}.`);
  if (isOn) shell.options.add(name);
  else shell.options.delete(name);
  shell.variables.isStrict = shell.options.has("nounset");
}

/** Applies options such as -eu and +o pipefail, and gives back the letters that are the caller's. */
export function readSetOptions(shell: Shell, args: string[], callers = "") {
  const rest = [...args];
  let own = "";
  while (/^(-|\+.)/.test(rest[0] ?? "")) {
    const arg = rest.shift() ?? "";
    if (arg === "--" || arg === "-") return { own, operands: rest };
    for (const letter of arg.startsWith("--") ? [arg] : arg.slice(1)) {
      const name = letter === "o" ? rest.shift() : SET_LETTERS.get(letter);
      if (callers.includes(letter)) own += letter;
      else turn(shell, name ?? arg, arg.startsWith("-"), SET_NAMES);
    }
  }
  return { own, operands: rest.length > 0 ? rest : undefined };
}

export const set: Builtin = async (call, shell) => {
  shell.args = readSetOptions(shell, call.args).operands ?? shell.args;
  if (call.args.length > 0) return;
  const scalars = Object.entries(shell.variables.scalars(false));
  await call.printLines(scalars.map(([name, value]) => `${name}=${quoteIfNeeded(value)}`));
};

export const shopt: Builtin = async (call, shell) => {
  const options = readOptions(call.args, "s u q");
  const { operands } = options;
  if (options.has("s", "u")) {
    for (const name of operands) turn(shell, name, options.has("s"), SHOPT_NAMES);
    return;
  }
  call.status = Number(!operands.every((name) => shell.options.has(name)));
  const line = (name: string) => `${name.padEnd(15)}\t${shell.options.has(name) ? "on" : "off"}`;
  if (!options.has("q")) await call.printLines((operands[0] ? operands : SHOPT_NAMES).map(line));
};

export const getopts: Builtin = (call, shell) => {
  const { variables } = shell;
  const [grammar = "", name = "", ...given] = call.args;
  const args = given.length > 0 ? given : shell.args;
  let index = Number(variables.get("OPTIND") ?? 1);
  const offset = shell.optionLetter.index === index ? shell.optionLetter.offset : 1;
  const arg = args[index - 1] ?? "";
  let [letter, value]: [string, string?] = [arg.charAt(offset)];
  const takesValue = letter !== ":" && grammar.includes(`${letter}:`);
  const attached = arg.slice(offset + 1);

  if (arg === "--" || !/^-./.test(arg)) {
    [letter, call.status] = ["?", 1];
    if (arg === "--") index++;
  } else {
    if (takesValue || !attached) index++;
    if (takesValue) value = attached || args[index++ - 1];
    if (takesValue ? value === undefined : letter === ":" || !grammar.includes(letter)) {
      const problem = takesValue ? "option requires an argument" : "illegal option";
      if (grammar.startsWith(":")) [letter, value] = [takesValue ? ":" : "?", letter];
      else {
        call.process.complain(`${shell.name}: ${problem} -- ${letter}`);
        letter = "?";
      }
    }
  }
  const staysInArg = call.status === 0 && attached && !takesValue;
  shell.optionLetter = { index, offset: staysInArg ? offset + 1 : 1 };
  variables.set("OPTIND", `${Math.min(index, args.length + 1)}`);
  variables.set(name, letter);
  if (value === undefined) variables.unset("OPTARG");
  else variables.set("OPTARG", value);
};

// declare, local, export, readonly, unset and let.
import type { Call } from "../../system/call";
import { unsupported } from "../../system/endings";
import { readOptions } from "../../system/options";
import { quote } from "../../text/escapes";
import { calculate, keyOf } from "../arithmetic";
import { assign, type Setting } from "../assignments";
import { readReference } from "../parameters";
import type { Builtin, Shell } from "../shell";
import { expandQuoted } from "../words";

const IMPLIED: Record<string, string> = { export: "x", readonly: "r" };

/** `settings` has the arguments that were typed as assignments, by their place. */
export async function declare(call: Call, shell: Shell, settings = new Map<number, Setting>()) {
  const { variables } = shell;
  const count = [...call.args, ""].findIndex((arg) => !/^[-+]/.test(arg));
  const lettersAfter = (sign: string) =>
    call.args
      .slice(0, count)
      .flatMap((arg) => (arg[0] === sign ? [...arg.replace(/[-+]/g, "")] : []));
  let [on, off] = [
    lettersAfter("-").join("") + (IMPLIED[call.name] ?? ""),
    lettersAfter("+").join(""),
  ];
  if (call.name === "export" && on.includes("n")) [on, off] = ["", "x"];
  const unknown = /[^aAfFgilnprux]/.exec(on + off);
  if (unknown)
    throw unsupported(`the option -${unknown}`, "It takes -a -A -F -g -i -l -n -p -r -u -x.");
  if (call.name === "local" && !variables.inFunction)
    throw new Error("can only be used in a function");
  const operands = call.args.slice(count);
  if (/f/i.test(on)) return declareFunctions(call, shell, on, operands);
  if (on.includes("p") || operands.length === 0) return show(call, shell, on, operands);

  for (const [index, arg] of operands.entries()) {
    const setting = settings.get(count + index) ?? readSetting(arg, /a/i.test(on));
    const name = setting?.name ?? arg;
    if (!(call.name in IMPLIED) && !on.includes("g") && variables.inFunction)
      variables.makeLocal(name);
    const variable = variables.declare(name);
    if (on.includes("A") && variable.kind === "array")
      throw new Error(`${name}: is an indexed array`);
    if (on.includes("A")) variable.kind = "map";
    else if (on.includes("a") && variable.kind === "scalar") variable.kind = "array";
    const kept = [...variable.flags].filter((flag) => flag === "r" || !off.includes(flag));
    variable.flags = kept.join("") + on.replace(/[^ilux]/g, "");
    if (setting) assign(shell, setting);
    variable.flags += on.replace(/[^nr]/g, "");
  }
}

function readSetting(text: string, isArray: boolean): Setting | undefined {
  const [, target, plus, value = ""] = /^(\w+(?:\[.*?\])?)(\+?)=(.*)$/s.exec(text) ?? [];
  if (!target) return undefined;
  if (isArray && value.startsWith("(")) throw unsupported("an array in quotes", "Use eval.");
  const [name, subscript] = readReference(target);
  return { name, subscript, adds: Boolean(plus), value };
}

async function declareFunctions(call: Call, { functions }: Shell, on: string, names: string[]) {
  for (const name of names.length > 0 ? names : [...functions.keys()].sort()) {
    const found = functions.get(name);
    if (!found) call.status = 1;
    else if (on.includes("x")) functions.set(name, { ...found, isExported: true });
    else if (on.includes("F"))
      await call.print(`${names.length > 0 ? "" : "declare -f "}${name}\n`);
    else await call.print(`${name} () \n${found.source.slice(found.body.pos, found.body.end)}\n`);
  }
}

function show(call: Call, { variables }: Shell, on: string, names: string[]): Promise<void> {
  const shown = (value: string) =>
    /\p{Cc}/u.test(value) ? quote(value) : `"${value.replace(/["$\\`]/g, "\\$&")}"`;
  return call.each(names.length > 0 ? names : variables.names(), (name) => {
    const variable = variables.find(name);
    if (!variable) throw new Error(`${name}: not found`);
    const { kind, flags } = variable;
    const own = [..."irxlu"].filter((flag) => flags.includes(flag)).join("");
    const letters = { scalar: "", array: "a", map: "A" }[kind] + own;
    if (names.length === 0 && [...on].some((flag) => !`p${letters}`.includes(flag))) return;
    const entries = variables.entries(name);
    const pairs = entries.map(
      ([key, value]) => `[${/^\w+$/.test(key) ? key : shown(key)}]=${shown(value)}`,
    );
    const list = `=(${pairs.join(" ")}${kind === "map" && pairs.length > 0 ? " " : ""})`;
    const value =
      kind === "scalar" ? entries.map(([, value]) => `=${shown(value)}`).join("") : list;
    return call.print(`declare -${letters || "-"} ${name}${value}\n`);
  });
}

export const unset: Builtin = (call, shell) => {
  const { variables, functions } = shell;
  const options = readOptions(call.args, "f v", { inOrder: true });
  return call.each(options.operands, async (operand) => {
    const [name, subscript] = readReference(operand);
    if (options.has("f") || (!options.has("v") && !variables.find(name))) functions.delete(name);
    else if (subscript === undefined) variables.unset(name);
    else if (subscript === "@" || subscript === "*") variables.setArray(name, []);
    else variables.unset(name, keyOf(variables, name, await expandQuoted(shell, subscript)));
  });
};

export const calculateEach: Builtin = (call, { variables }) => {
  call.status = Number(!call.args.map((text) => calculate(variables, text)).at(-1));
};

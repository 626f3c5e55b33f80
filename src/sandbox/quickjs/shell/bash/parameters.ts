// $name and ${…}.
import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { joinBytes, splitBytes } from "../system/bytes";
import { isBytewise } from "../system/call";
import { StatusError, unsupported } from "../system/endings";
import { lengthOf, lower, sliceOf, upper } from "../text/characters";
import { quote, unescaped } from "../text/escapes";
import { globRegex, globTest } from "../text/glob";
import { calculate, keyOf, store } from "./arithmetic";
import { patternOf, type Span, textOf } from "./fields";
import type { Shell } from "./shell";

type Parameter = Pick<ParameterExpansionPart, "parameter" | "text"> &
  Partial<Pick<ParameterExpansionPart, "prefix" | "index" | "operation">>;
type Expand = (word: Word, quoted?: boolean) => Promise<Span[]>;

interface Found {
  name: string;
  key?: string;
  /** None if it is unset. */
  values: string[];
  /** Present for all of an array. */
  all?: string;
}

export const SET_LETTERS = new Map([
  ["a", "allexport"],
  ["e", "errexit"],
  ["f", "noglob"],
  ["u", "nounset"],
  ["x", "xtrace"],
  ["C", "noclobber"],
  ["E", "errtrace"],
]);

function special(shell: Shell, name: string): string | undefined {
  if (/^\d+$/.test(name)) return Number(name) === 0 ? shell.name : shell.args[Number(name) - 1];
  switch (name) {
    case "?":
      return `${shell.status}`;
    case "#":
      return `${shell.args.length}`;
    case "$":
    case "BASHPID":
      return "1";
    case "!":
      return [...shell.jobs.keys()].at(-1);
    case "-":
      return [...SET_LETTERS]
        .flatMap(([key, long]) => (shell.options.has(long) ? key : []))
        .join("");
    case "LINENO":
      return `${shell.line}`;
    case "BASH_COMMAND":
      return shell.command;
    default:
      return shell.variables.get(name);
  }
}

export function lookUp(shell: Shell, name: string, subscript?: string): Found {
  const { variables } = shell;
  if (name === "@" || name === "*") return { name, values: shell.args, all: name };
  if (subscript === "@" || subscript === "*")
    return { name, values: variables.entries(name).map(([, value]) => value), all: subscript };
  const key = subscript === undefined ? undefined : keyOf(variables, name, subscript);
  const value = key === undefined ? special(shell, name) : variables.get(name, key);
  return { name, key, values: value === undefined ? [] : [value] };
}

/** Takes `a[1]` apart. */
export function readReference(text: string): [name: string, subscript?: string] {
  const [, name = text, subscript] = /^(\w+)\[(.*)\]$/s.exec(text) ?? [];
  return [name, subscript?.replace(/^(["'])(.*)\1$/s, "$2")];
}

async function find(shell: Shell, part: Parameter, expand: Expand): Promise<Found> {
  const { parameter: name, prefix, index, operation } = part;
  if (!/^([a-z_]\w*|\d+|[-@*#?$!])$/i.test(name) || operation?.type === "Unknown")
    throw new Error(`${part.text}: bad substitution`);
  if (operation?.type === "Names") {
    const values = shell.variables.names().filter((each) => each.startsWith(name));
    return { name, values, all: operation.operator };
  }
  const found = lookUp(shell, name, index && textOf(await expand(index)));
  if (prefix !== "!") return found;
  if (found.all && index)
    return { ...found, values: shell.variables.entries(name).map(([key]) => key) };
  if (!found.values[0]) throw new Error(`${name}: invalid indirect expansion`);
  return lookUp(shell, ...readReference(found.values[0]));
}

export async function expandParameter(
  shell: Shell,
  part: Parameter,
  quoted: boolean,
  expand: Expand,
): Promise<Span[]> {
  const found = await find(shell, part, expand);
  const { operation } = part;
  const { name, all } = found;
  const kind = quoted ? "quoted" : "expanded";
  let { values } = found;

  if (operation?.type === "Default") {
    const { operator, operand } = operation;
    const isMissing = operator.startsWith(":") ? values.join(" ") === "" : values.length === 0;
    if (isMissing !== operator.endsWith("+")) {
      const spans = await expand(operand, quoted);
      if (operator.endsWith("?"))
        throw new StatusError(`${name}: ${textOf(spans) || "parameter null or not set"}`, 1);
      if (operator.endsWith("=")) store(shell.variables, name, textOf(spans), found.key);
      const open = spans.map((span): Span => (span.kind === "typed" ? { ...span, kind } : span));
      return open.length > 0 ? open : [{ kind, text: "" }];
    }
  } else if (values.length === 0 && !all) shell.variables.whenUnset(name);

  // In the C locale, a character is a byte.
  const bytewise =
    Boolean(operation || part.prefix) && isBytewise((each) => shell.variables.get(each));
  const seen = bytewise && !(all && operation?.type === "Slice") ? values.map(splitBytes) : values;
  if (part.prefix === "#")
    return [{ kind, text: `${all ? values.length : lengthOf(seen[0] ?? "")}` }];
  if (operation && operation.type !== "Default")
    values = (await operate(shell, { ...found, values: seen }, operation, expand)).map(joinBytes);

  const [joiner = ""] = all === "*" ? shell.separators : " ";
  if (!all || (all === "*" && quoted)) return [{ kind, text: values.join(joiner) }];
  return values
    .flatMap((text): Span[] => [
      { kind: "gap", text: joiner },
      { kind, text },
    ])
    .slice(1);
}

async function operate(shell: Shell, found: Found, operation: ParameterOperation, expand: Expand) {
  const { values } = found;
  async function glob(word: Word): Promise<string> {
    const pattern = patternOf(await expand(word));
    // Elsewhere, a bare bracket is a syntax error unless it is part of an extended glob.
    return shell.options.has("extglob")
      ? pattern
      : pattern.replace(/\\.|(\()/gs, (whole, open) => (open ? "\\(" : whole));
  }
  switch (operation.type) {
    case "Remove":
      return values.map(remover(operation.operator, await glob(operation.operand)));
    case "Replace": {
      const [pattern, spans] = [await glob(operation.pattern), await expand(operation.replacement)];
      return values.map(replacer(operation.operator, pattern, spans));
    }
    case "Slice": {
      const number = async (word: Word) =>
        Number(calculate(shell.variables, textOf(await expand(word))));
      const { offset, length } = operation;
      return slice(shell, found, await number(offset), length && (await number(length)));
    }
    case "CaseModification": {
      const { operator, operand } = operation;
      const test = globTest((operand && (await glob(operand))) || "?");
      const change = (one: string) =>
        test(one) ? (operator[0] === "^" ? upper : lower)(one) : one;
      return values.map((value) => value.replace(operator[1] ? /./gsu : /./su, change));
    }
    case "Transform": {
      const transform = TRANSFORMS[operation.operand.text];
      if (!transform) throw unsupported(`@${operation.operand.text}`, "Use declare -p.");
      return values.map((value) => transform(value));
    }
    default:
      return values;
  }
}

const TRANSFORMS: Record<string, (value: string) => string> = {
  Q: quote,
  U: upper,
  L: lower,
  u: (value) => value.replace(/./su, upper),
  E: (value) => unescaped(value, "$''"),
};

function remover(operator: string, glob: string): (value: string) => string {
  const fromStart = operator.startsWith("#");
  const longest = globRegex(glob, fromStart ? "^" : "$");
  // What ends first, or starts last, inside the longest match.
  const shortest = new RegExp(
    fromStart ? `(?<=${longest.source})` : `^[^]*(?=${longest.source})`,
    "u",
  );
  return (value) => {
    const [found] = longest.find(value) ?? [];
    if (found === undefined) return value;
    const inner = operator.length === 1 ? shortest.exec(found) : null;
    if (fromStart) return value.slice(inner?.index ?? found.length);
    return value.slice(0, value.length - found.length + (inner?.[0].length ?? 0));
  };
}

function replacer(operator: string, glob: string, spans: Span[]): (value: string) => string {
  const tie = operator === "/#" ? "^" : operator === "/%" ? "$" : undefined;
  if (glob === "" && !tie) return (value) => value;
  const regex = globRegex(glob, tie);
  const template = patternOf(spans, (text) => text.replace(/[\\&]/g, "\\$&"));
  const fill = ([matched = ""]: string[]) =>
    template.replace(/\\([\\&])|&/g, (_, plain) => plain ?? matched);
  return (value) => regex.replace(value, fill, operator === "//" ? Infinity : 1).text;
}

function slice(shell: Shell, { name, values, all }: Found, offset: number, length?: number) {
  const negative = () => new Error(`${length}: substring expression < 0`);
  if (!all) {
    return values.map((value) => {
      const size = lengthOf(value);
      const start = offset < 0 ? size + offset : offset;
      if (start < 0 || start > size) return "";
      const end = length === undefined ? size : (length < 0 ? size : start) + length;
      if (end < start) throw negative();
      return sliceOf(value, start, end);
    });
  }
  if (length !== undefined && length < 0) throw negative();
  const entries =
    name === all ? [...[shell.name, ...values].entries()] : shell.variables.entries(name);
  const start = offset < 0 ? Number(entries.at(-1)?.[0]) + 1 + offset : offset;
  const kept = entries.filter(([key]) => start >= 0 && Number(key) >= start);
  return kept.slice(0, length).map(([, value]) => value);
}

// `[[ … ]]`, `test` and `[ … ]`.
import type { TestExpression, Word } from "unbash";
import { compareText } from "../system/bytes";
import { unsupported } from "../system/endings";
import { NO_TIMES } from "../system/files";
import { isDevice } from "../system/process";
import { globTest } from "../text/glob";
import { Regex } from "../text/regex";
import { calculate } from "./arithmetic";
import { patternOf } from "./fields";
import { lookUp, readReference } from "./parameters";
import type { Builtin, Shell } from "./shell";
import { expandText, expandWord } from "./words";

const UNARY = /^-[a-hknoprstuvwxzGLNORS]$/;
const BINARY = /^(==?|!=|<|>|-(eq|ne|lt|le|gt|ge|nt|ot|ef))$/;

function testOne(shell: Shell, operator: string, operand: string): boolean {
  if (operator === "-n" || operator === "-z") return (operand === "") === (operator === "-z");
  if (operator === "-v") return lookUp(shell, ...readReference(operand)).values.length > 0;
  if (operator === "-o") return shell.options.has(operand);
  if (/-[NR]/.test(operator)) throw unsupported(operator, NO_TIMES);
  if (isDevice(operand)) return /-[aecrw]/.test(operator);
  const content = shell.process.files.get(operand);
  if (content === null) return false;
  if (operator === "-f" || operator === "-d") return (content === "folder") === (operator === "-d");
  return operator === "-s" ? content.length > 0 : /-[aerwxOG]/.test(operator);
}

function testTwo(
  shell: Shell,
  a: string,
  operator: string,
  b: string,
  number: (text: string) => bigint,
) {
  const { files } = shell.process;
  if (/-(nt|ot)/.test(operator)) throw unsupported(operator, `${NO_TIMES} Use cmp.`);
  if (operator === "-ef") return files.exists(a) && files.resolve(a) === files.resolve(b);
  const order = operator.startsWith("-") ? Number(number(a) - number(b)) : compareText(a, b);
  if (order === 0) return /^(==?|-eq|-le|-ge)$/.test(operator);
  return (order < 0 ? /!=|<|-ne|-l/ : /!=|>|-ne|-g/).test(operator);
}

export async function matches(shell: Shell, text: string, word: Word): Promise<boolean> {
  const ignoresCase = shell.options.has("nocasematch");
  return globTest(patternOf(await expandWord(shell, word)), { ignoresCase, extended: true })(text);
}

export async function holds(shell: Shell, node: TestExpression): Promise<boolean> {
  switch (node.type) {
    case "TestGroup":
      return holds(shell, node.expression);
    case "TestNot":
      return (await holds(shell, node.operand)) === (node.negations.length % 2 === 0);
    case "TestLogical": {
      const decisive = node.operator === "||";
      for (const operand of node.operands)
        if ((await holds(shell, operand)) === decisive) return decisive;
      return !decisive;
    }
    case "TestUnary":
      return testOne(shell, node.operator, await expandText(shell, node.operand));
    case "TestBinary": {
      const { operator, right } = node;
      const left = await expandText(shell, node.left);
      if (operator === "=~") return matchesRegex(shell, left, right);
      if (operator.endsWith("="))
        return (await matches(shell, left, right)) === (operator !== "!=");
      const number = (text: string) => calculate(shell.variables, text);
      return testTwo(shell, left, operator, await expandText(shell, right), number);
    }
  }
}

async function matchesRegex(shell: Shell, text: string, word: Word): Promise<boolean> {
  // Inside brackets a backslash would be a member, so what was quoted there is left bare.
  let source = "";
  for (const { kind, text } of await expandWord(shell, word)) {
    const inBrackets = /\[\^?\]?[^\]]*$/.test(source.replace(/\\.|\[:\w+:\]/g, "_"));
    source += kind === "quoted" && !inBrackets ? text.replace(/[\\.[*+?{|()^$]/g, "\\$&") : text;
  }
  const flags = shell.options.has("nocasematch") ? "i" : "";
  const match = Regex.posix(source, { extended: true }, flags).find(text);
  shell.variables.setArray(
    "BASH_REMATCH",
    Array.from(match ?? [], (group) => group ?? ""),
  );
  return match !== null;
}

function integer(text: string): bigint {
  if (!/^\s*[-+]?\d+[ \t]*$/.test(text)) throw new Error(`${text}: integer expression expected`);
  return BigInt(text);
}

export const test: Builtin = (call, shell) => {
  call.failure = 2;
  const rest = [...call.args];
  if (call.name === "[" && rest.pop() !== "]") throw new Error("missing ]");
  const take = (word: string) => rest[0] === word && rest.shift() !== undefined;

  function either(): boolean {
    let value = both();
    while (take("-o")) value = both() || value;
    return value;
  }
  function both(): boolean {
    let value = one();
    while (take("-a")) value = one() && value;
    return value;
  }
  function one(): boolean {
    const [first, second = "", third] = rest;
    if (first === undefined) throw new Error("argument expected");
    if (third !== undefined && BINARY.test(second)) {
      rest.splice(0, 3);
      return testTwo(shell, first, second, third, integer);
    }
    if (rest.length > 1 && take("!")) return !one();
    if (rest.length > 2 && take("(")) {
      const value = either();
      if (!take(")")) throw new Error("missing )");
      return value;
    }
    rest.shift();
    if (rest.length === 0 || !UNARY.test(first)) return first !== "";
    return testOne(shell, first, rest.shift() ?? "");
  }

  const value = rest.length > 0 && either();
  if (rest.length > 0) throw new Error(`${rest[0]}: unexpected argument`);
  call.status = Number(!value);
};

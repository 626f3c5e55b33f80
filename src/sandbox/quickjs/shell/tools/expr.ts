import { compareText } from "../system/bytes";
import type { Tool } from "../system/call";
import { lengthOf, sliceOf } from "../text/characters";
import { Regex } from "../text/regex";

const LEVELS = ["|", "&", "< <= = == != >= >", "+ -", "* / %", ":"].map((level) =>
  level.split(" "),
);

const isInteger = (text: string): boolean => /^-?\d+$/.test(text);
const isTrue = (text: string): boolean => !/^(-?0+)?$/.test(text);

function integer(text: string): bigint {
  if (!isInteger(text)) throw new Error("non-integer argument");
  return BigInt(text);
}

function match(text: string, pattern: string): string {
  const regex = Regex.posix(pattern, {});
  const found = regex.find(text);
  const [whole = "", group = ""] = found?.index === 0 ? found : [];
  return regex.groups > 0 ? group : `${lengthOf(whole)}`;
}

function operate(a: string, sign: string, b: string): string {
  if (sign === ":") return match(a, b);
  if (sign === "|") return isTrue(a) ? a : isTrue(b) ? b : "0";
  if (sign === "&") return isTrue(a) && isTrue(b) ? a : "0";
  if (/[<=>]/.test(sign)) {
    const order =
      isInteger(a) && isInteger(b) ? Number(integer(a) - integer(b)) : compareText(a, b);
    return `${Number((order === 0 ? /^[<=>]?=$/ : order < 0 ? /[<!]/ : /[>!]/).test(sign))}`;
  }
  const [x, y] = [integer(a), integer(b)];
  return `${sign === "+" ? x + y : sign === "-" ? x - y : sign === "*" ? x * y : sign === "/" ? x / y : x % y}`;
}

export const expr: Tool = (call) => {
  call.failure = 2;
  const rest = [...call.args];
  function binary(level: number): string {
    const signs = LEVELS[level];
    if (!signs) return operand();
    let value = binary(level + 1);
    while (signs.includes(rest[0] ?? ""))
      value = operate(value, rest.shift() ?? "", binary(level + 1));
    return value;
  }
  function operand(): string {
    const word = rest.shift();
    if (word === undefined) throw new Error("syntax error: missing argument");
    if (word === "length") return `${lengthOf(operand())}`;
    if (word === "match") return match(operand(), operand());
    if (word === "index") {
      const [text, wanted] = [operand(), operand()];
      return `${[...text].findIndex((character) => wanted.includes(character)) + 1}`;
    }
    if (word === "substr") {
      const [text, start, length] = [operand(), Number(operand()) - 1, Number(operand())];
      return start >= 0 && length > 0 ? sliceOf(text, start, start + length) : "";
    }
    if (word !== "(") return word;
    const value = binary(0);
    if (rest.shift() !== ")") throw new Error("syntax error: expecting ')'");
    return value;
  }
  const value = binary(0);
  if (rest.length > 0) throw new Error(`syntax error: unexpected argument '${rest[0]}'`);
  call.status = Number(!isTrue(value));
  return call.printLines([value]);
};

// formula    = operand (operator operand)*      with Excel's precedence, and all from the left
// operand    = ("+" | "-" | "@") operand | atom "%"*
// atom       = value | reference | name "(" formula? ("," formula?)* ")" | "(" formula ")" | "{" values "}"
import type { Area } from "./book";
import { joined, type Token, tokensOf } from "./tokens";

export type Node =
  /** A number, text, boolean, error or {1,2}, as written. An argument that is left out is "". */
  | { type: "value"; code: string }
  /** `cells` is its own spelling, if it has one. */
  | { type: "area"; area: Area; cells?: string }
  /** An operator is a call too. */
  | { type: "call"; name: string; args: Node[] }
  /** What cannot be calculated, as in "refers to another file". */
  | { type: "unknown"; why: string; readsAnything?: boolean };

export interface Meanings {
  /** Of cells, a name or a part of a table. */
  reference(token: Token): Node;
  call(name: string, args: Node[]): Node;
}

const LEVELS = [["=", "<>", "<", ">", "<=", ">="], ["&"], ["+", "-"], ["*", "/"], ["^"]];
const MAX_NESTING = 64;

/** Without the prefix that a file gives to newer functions. */
export const functionName = (call: string): string =>
  call.replace(/^(_xl\w\w\.)*|\($/gi, "").toUpperCase();

/** Throws a `SyntaxError` that says what is out of place. */
export function parse(formula: string, meanings: Meanings): Node {
  const tokens = tokensOf(formula).filter(({ kind, sheet }) => kind !== "space" || sheet);
  let [at, nesting] = [0, 0];

  function fail(): never {
    const token = tokens[at];
    throw new SyntaxError(token ? `${joined([token])} is out of place` : "it ends too soon");
  }
  const isNext = (...signs: string[]) =>
    signs.includes(tokens[at]?.text ?? "") && !tokens[at]?.sheet;
  const take = (...signs: string[]) => (isNext(...signs) ? tokens[at++]?.text : undefined);

  function operation(level = 0): Node {
    const signs = LEVELS[level];
    if (!signs) return operand();
    let left = operation(level + 1);
    for (let sign = take(...signs); sign; sign = take(...signs))
      left = meanings.call(sign, [left, operation(level + 1)]);
    return left;
  }

  function operand(): Node {
    if (++nesting > MAX_NESTING) throw new SyntaxError("it is nested too deeply");
    const sign = take("+", "-", "@");
    let node = sign ? operand() : atom();
    if (sign === "-" && node.type === "value" && /^\d/.test(node.code)) node.code = `-${node.code}`;
    else if (sign === "-") node = meanings.call("*", [{ type: "value", code: "-1" }, node]);
    if (sign === "@") node = meanings.call("SINGLE", [node]);
    while (take(":")) node = meanings.call(":", [node, atom()]);
    while (take("%")) node = meanings.call("/", [node, { type: "value", code: "100" }]);
    nesting--;
    return node;
  }

  function atom(): Node {
    if (take("(")) {
      const inner = operation();
      return take(")") ? inner : fail();
    }
    if (take("{")) return constants();
    const token = tokens[at] ?? fail();
    if (token.kind === "sign" || token.kind === "space") fail();
    at++;
    if (token.kind === "call") return meanings.call(functionName(token.text), args());
    return isValue(token) ? { type: "value", code: token.text } : meanings.reference(token);
  }

  function args(): Node[] {
    const all: Node[] = [];
    if (take(")")) return all;
    do all.push(isNext(",", ")") ? { type: "value", code: "" } : operation());
    while (take(","));
    return take(")") ? all : fail();
  }

  function constants(): Node {
    const start = at - 1;
    do {
      take("-");
      if (!isValue(tokens[at] ?? fail())) fail();
      at++;
    } while (take(",", ";"));
    return take("}") ? { type: "value", code: joined(tokens.slice(start, at)) } : fail();
  }

  const node = operation();
  return at === tokens.length ? node : fail();
}

const isValue = ({ kind, text }: Token): boolean =>
  kind === "number" || kind === "text" || kind === "error" || /^(TRUE|FALSE)$/i.test(text);

// $((…)), on 64-bit integers. The text comes with its `$` expansions already made.
import { joinBytes, startsStray } from "../system/bytes";
import { lower, upper } from "../text/characters";
import type { Variables } from "./variables";

const TOKEN =
  /[ \t\n]*(\d[\w#@]*|[a-z_]\w*|\*\*|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|.|$)/isy;
const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %", "**"];
const PRECEDENCE = new Map(
  LEVELS.flatMap((level, index) => level.split(" ").map((sign) => [sign, index] as const)),
);
const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_";

const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "<<": (a, b) => a << (b & 63n),
  ">>": (a, b) => a >> (b & 63n),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": power,
};

function power(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) throw new Error("exponent less than 0");
  if (exponent === 0n) return 1n;
  return BigInt.asIntN(64, power(base, exponent / 2n) ** 2n * (exponent % 2n ? base : 1n));
}

function operate(sign: string, a: bigint, b: bigint): bigint {
  if (b === 0n && (sign === "/" || sign === "%")) throw new Error("division by 0");
  return BigInt.asIntN(64, BigInt(OPERATIONS[sign]?.(a, b) ?? 0));
}

function readNumber(text: string): bigint {
  const [, prefix = "", given = ""] = /^(\d+#|0x|0(?=.))?(.*)$/i.exec(text) ?? [];
  const base = { "": 10, "0": 8, "0x": 16 }[prefix.toLowerCase()] ?? Number.parseInt(prefix, 10);
  let value = 0n;
  for (const digit of base <= 36 ? given.toLowerCase() : given) {
    const worth = DIGITS.indexOf(digit);
    if (worth < 0 || worth >= base) throw new Error(`${text}: value too great for base`);
    value = value * BigInt(base) + BigInt(worth);
  }
  return BigInt.asIntN(64, value);
}

/** The key in an array that a subscript stands for. */
export function keyOf(variables: Variables, name: string, subscript: string): string {
  const variable = variables.find(name);
  if (variable?.kind === "map") return subscript;
  const index = calculate(variables, subscript);
  const key = index < 0n ? index + BigInt(variable?.end ?? 0) : index;
  return `${key}`;
}

/** Sets a variable as its flags ask. */
export function store(
  variables: Variables,
  name: string,
  text: string,
  key?: string,
  adds = false,
) {
  const { flags = "", kind } = variables.find(name) ?? {};
  if (kind === "map" ? key === "" : key?.startsWith("-"))
    throw new Error(`${name}: bad array subscript`);
  const before = adds ? (variables.get(name, key) ?? "") : "";
  let value = startsStray(text) ? joinBytes(before + text) : before + text;
  if (flags.includes("i")) value = `${calculate(variables, before) + calculate(variables, text)}`;
  if (flags.includes("u")) value = upper(value);
  if (flags.includes("l")) value = lower(value);
  variables.set(name, value, key);
}

/** It is worked out only when called, so that `&&`, `||` and `?:` can pass it by. */
type Term = (() => bigint) & { set?(value: bigint): bigint };

export function calculate(variables: Variables, text: string, depth = 0): bigint {
  if (/^-?[1-9]\d{0,17}$/.test(text)) return BigInt(text);
  if (depth > 100) throw new Error(`${text}: expression recursion level exceeded`);
  let [at, token] = [0, ""];

  function advance(): string {
    const passed = token;
    TOKEN.lastIndex = at;
    token = TOKEN.exec(text)?.[1] ?? "";
    at = TOKEN.lastIndex;
    return passed;
  }
  function fail(): never {
    const advice = token === "." ? ". For fractions, use awk." : "";
    throw new Error(`${text.trim()}: syntax error in expression at "${token}"${advice}`);
  }
  const expect = (sign: string) => (token === sign ? advance() : fail());

  function list(): Term {
    const first = assignment();
    if (token !== ",") return first;
    advance();
    const rest = list();
    return () => [first(), rest()][1] ?? 0n;
  }

  function assignment(): Term {
    const left = binary(0);
    if (token === "?") {
      advance();
      const [yes, , no] = [list(), expect(":"), assignment()];
      return () => (left() ? yes() : no());
    }
    if (!token.endsWith("=")) return left;
    const set = left.set ?? fail();
    const [sign, right] = [advance().slice(0, -1), assignment()];
    return () => set(sign ? operate(sign, left(), right()) : right());
  }

  function binary(least: number): Term {
    let term = unary();
    for (;;) {
      // After a value that cannot count up or down, as in 5--3, these are two signs.
      if (token === "++" || token === "--") [token, at] = [token.charAt(0), at - 1];
      const level = PRECEDENCE.get(token) ?? -1;
      if (level < least) return term;
      const [left, sign] = [term, advance()];
      const right = binary(sign === "**" ? level : level + 1);
      if (sign === "&&") term = () => BigInt(left() !== 0n && right() !== 0n);
      else if (sign === "||") term = () => BigInt(left() !== 0n || right() !== 0n);
      else term = () => operate(sign, left(), right());
    }
  }

  function unary(): Term {
    if (!/^([-+!~]|\+\+|--)$/.test(token)) return primary();
    const [sign, term] = [advance(), unary()];
    if (sign === "!") return () => BigInt(term() === 0n);
    if (sign === "~") return () => ~term();
    if (sign.length === 1) return () => operate(sign, 0n, term());
    return () => term.set?.(operate(sign.charAt(0), term(), 1n)) ?? term();
  }

  function primary(): Term {
    if (token === "(") {
      const [, inner] = [advance(), list(), expect(")")];
      return () => inner();
    }
    if (/^\d/.test(token)) {
      const value = readNumber(advance());
      return () => value;
    }
    const term = /^\w/.test(token) ? variable() : fail();
    if (token !== "++" && token !== "--") return term;
    const sign = advance().charAt(0);
    return () => {
      const before = term();
      term.set(operate(sign, before, 1n));
      return before;
    };
  }

  function variable(): Required<Pick<Term, "set">> & Term {
    const start = at;
    for (let open = 0; text[at] === "[" || open > 0; at++) {
      if (at >= text.length) fail();
      open += Number(text[at] === "[") - Number(text[at] === "]");
    }
    const subscript =
      at > start ? text.slice(start + 1, at - 1).replace(/^'(.*)'$/s, "$1") : undefined;
    const name = advance();
    let key: string | undefined;
    function place(): string | undefined {
      if (subscript !== undefined) key ??= keyOf(variables, name, subscript);
      return key;
    }
    const get = () =>
      calculate(
        variables,
        variables.get(name, place()) ?? (subscript ? "" : variables.whenUnset(name)),
        depth + 1,
      );
    function set(value: bigint): bigint {
      store(variables, name, `${value}`, place());
      return value;
    }
    return Object.assign(get, { set });
  }

  advance();
  if (token === "") return 0n;
  const whole = list();
  return token === "" ? whole() : fail();
}

// PEP 508's markers:  or = and ("or" and)*;  and = term ("and" term)*;  term = "(" or ")" | value op value
import { normalName } from "./names";
import { isVersion, parseSpecifier, satisfies } from "./versions";

export const PYTHON_VERSION = "3.14.2";

const ENVIRONMENT = new Map(
  Object.entries({
    implementation_name: "cpython",
    implementation_version: PYTHON_VERSION,
    os_name: "posix",
    platform_machine: "wasm32",
    platform_python_implementation: "CPython",
    platform_release: "5.0.3",
    platform_system: "Emscripten",
    platform_version: "#1",
    python_full_version: PYTHON_VERSION,
    python_implementation: "CPython",
    python_version: "3.14",
    sys_platform: "emscripten",
  }),
);

const TOKEN = /"[^"]*"|'[^']*'|[=!~<>]+|not\s+in\b|[\w.]+|\S/g;
const MAX_TOKENS = 1000;

/** `extra` is in its normal form, or empty. Throws if the marker is not one. */
export function holds(marker: string, extra = ""): boolean {
  const tokens: string[] = marker.match(TOKEN) ?? [];
  if (tokens.length > MAX_TOKENS) throw new Error("its marker is too long");
  const skip = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());

  function value(token = ""): string {
    if (/^(".*"|'.*')$/s.test(token)) return token.slice(1, -1);
    const known = token === "extra" ? extra : ENVIRONMENT.get(token.replace(".", "_"));
    if (known !== undefined) return known;
    throw new Error(`its marker has ${token || "nothing"} where a variable or a string belongs`);
  }
  function term(): boolean {
    if (skip("(")) {
      const inner = or();
      if (!skip(")")) throw new Error("its marker lacks a closing bracket");
      return inner;
    }
    const [left, operator = "", right] = tokens.splice(0, 3);
    const normal = left === "extra" || right === "extra" ? normalName : String;
    return compare(normal(value(left)), operator.replace(/\s+/, " "), normal(value(right)));
  }
  function and(): boolean {
    const terms = [term()];
    while (skip("and")) terms.push(term());
    return terms.every(Boolean);
  }
  function or(): boolean {
    const terms = [and()];
    while (skip("or")) terms.push(and());
    return terms.some(Boolean);
  }

  const result = or();
  if (tokens.length > 0) throw new Error(`its marker should end before ${tokens[0]}`);
  return result;
}

function compare(left: string, operator: string, right: string): boolean {
  if (operator === "in") return right.includes(left);
  if (operator === "not in") return !right.includes(left);
  const clauses = isVersion(left) && operator !== "" && parseSpecifier(operator + right);
  if (clauses) return satisfies(left, clauses);
  if (/^(===?|[<>]=)$/.test(operator)) return left === right;
  if (operator === "!=") return left !== right;
  if (/^[<>]$/.test(operator)) return false;
  throw new Error(`its marker cannot compare "${left}" with "${right}" by ${operator}`);
}

/** Like pip, it passes over a Requires-Python that it cannot read. */
export const suitsPython = (requiresPython = ""): boolean =>
  satisfies(PYTHON_VERSION, parseSpecifier(requiresPython) ?? []);

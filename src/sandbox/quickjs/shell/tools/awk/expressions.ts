// Reads awk's expressions, from the loosest operator to the tightest.
import { unsupported } from "../../system/endings";
import { lower } from "../../text/characters";
import { isName, Operands } from "./operands";
import type { Parsing, Term } from "./terms";
import { compare, isTrue, toNumber, type Value } from "./values";

function divisor(value: number): number {
  if (value === 0) throw new Error("division by zero attempted");
  return value;
}

type Operation = (a: number, b: number) => number;
const ARITHMETIC: Record<string, Operation> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / divisor(b),
  "%": (a, b) => a % divisor(b),
  "^": (a, b) => a ** b,
};
const RELATIONS: Record<string, (order: number) => boolean> = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  ">=": (order) => order >= 0,
  ">": (order) => order > 0,
};

export class Expressions {
  readonly operands: Operands;
  /** In the arguments of `print`, outside brackets, `>` redirects. */
  #inPrint = false;

  constructor(private readonly parsing: Parsing) {
    this.operands = new Operands(
      parsing,
      () => this.list(),
      () => this.#unary(),
    );
  }

  /** One or more, with commas between. */
  list(inPrint = false): Term[] {
    const { tokens } = this.parsing;
    const terms = [this.one(inPrint)];
    while (tokens.take(",")) {
      tokens.skip("\n");
      terms.push(this.one(inPrint));
    }
    return terms;
  }

  one(inPrint = false): Term {
    const outer = this.#inPrint;
    this.#inPrint = inPrint;
    const term = this.#choice();
    this.#inPrint = outer;
    return term;
  }

  #choice(): Term {
    const { tokens } = this.parsing;
    const test = this.#logic("||", () => this.#logic("&&", () => this.#membership()));
    if (!tokens.take("?")) return test;
    tokens.skip("\n");
    const yes = this.#choice();
    tokens.expect(":");
    tokens.skip("\n");
    const no = this.#choice();
    return () => (isTrue(test()) ? yes() : no());
  }

  #logic(sign: string, operand: () => Term): Term {
    const { tokens } = this.parsing;
    const left = operand();
    if (!tokens.take(sign)) return left;
    tokens.skip("\n");
    const right = this.#logic(sign, operand);
    if (sign === "&&") return () => Number(isTrue(left()) && isTrue(right()));
    return () => Number(isTrue(left()) || isTrue(right()));
  }

  #membership(): Term {
    const left = this.#matching();
    return this.parsing.tokens.is("in") ? this.#comparison(this.operands.membership([left])) : left;
  }

  #matching(): Term {
    const { tokens, runtime } = this.parsing;
    const left = this.#comparison(this.joined());
    if (!tokens.is("~", "!~")) return left;
    const [wanted, right] = [tokens.next() === "~", this.#comparison(this.joined())];
    return () => {
      const text = runtime.text(left());
      return Number(runtime.regex(right.regex ?? runtime.text(right())).test(text) === wanted);
    };
  }

  #comparison(left: Term): Term {
    const { tokens, runtime } = this.parsing;
    if (tokens.is("|&") || (tokens.is("|") && !this.#inPrint))
      throw unsupported("reading from a command", "Pipe it into awk, or pass its output with -v.");
    const holds = Object.hasOwn(RELATIONS, tokens.current) && RELATIONS[tokens.current];
    if (!holds || (this.#inPrint && tokens.is(">"))) return left;
    tokens.next();
    const right = this.joined();
    const text = (value: Value) =>
      runtime.ignoresCase ? lower(runtime.text(value)) : runtime.text(value);
    return () => Number(holds(compare(left(), right(), text)));
  }

  /** Terms side by side are joined as text. */
  joined(): Term {
    const { tokens, runtime } = this.parsing;
    const sum = () =>
      this.#arithmetic(["+", "-"], () => this.#arithmetic(["*", "/", "%"], () => this.#unary()));
    const first = sum();
    const terms = [first];
    while (/^(["$(\d]|\.\d|!$|\+\+|--)/.test(tokens.current) || isName(tokens.current))
      terms.push(sum());
    if (terms.length === 1) return first;
    const most = runtime.call.process.limits.memoryBytes / 2;
    return () => {
      let text = "";
      for (const term of terms) text += runtime.text(term());
      if (text.length > most)
        throw new Error("the longest string that the memory allows is exceeded");
      return text;
    };
  }

  #arithmetic(signs: string[], operand: () => Term): Term {
    const { tokens } = this.parsing;
    let term = operand();
    while (tokens.is(...signs)) {
      const [left, operate, right] = [term, ARITHMETIC[tokens.next()] as Operation, operand()];
      term = () => operate(toNumber(left()), toNumber(right()));
    }
    return term;
  }

  #unary(): Term {
    const { tokens } = this.parsing;
    if (tokens.is("!", "-", "+")) {
      const [sign, term] = [tokens.next(), this.#unary()];
      if (sign === "!") return () => Number(!isTrue(term()));
      return sign === "-" ? () => -toNumber(term()) : () => toNumber(term());
    }
    const base = this.#assignment(this.operands.counted());
    if (!tokens.take("^")) return base;
    const exponent = this.#unary();
    return () => toNumber(base()) ** toNumber(exponent());
  }

  /** An assignment may stand wherever its target can, as in `a && b = 1`. */
  #assignment(target: Term): Term {
    const { tokens } = this.parsing;
    const { place } = target;
    if (!place || !/^[-+*/%^]?=$/.test(tokens.current)) return target;
    const operate = ARITHMETIC[tokens.next().slice(0, -1)];
    tokens.skip("\n");
    const source = this.#choice();
    return () => {
      const [given, { get, set }] = [source(), place()];
      const value = operate ? operate(toNumber(get()), toNumber(given)) : given;
      set(value);
      return value;
    };
  }
}

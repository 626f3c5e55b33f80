// Reads awk's statements.
import { Expressions } from "./expressions";
import { isName } from "./operands";
import type { Action, Parsing, Term } from "./terms";
import { isTrue, toNumber, toText, UNSET, type Value } from "./values";

/** Thrown, as it may leave functions too. */
export class Leave {
  constructor(readonly kind: "next" | "nextfile" | "exit") {}
}

const ENDS = [";", "\n", "}", ""];
const REDIRECTS = [">", ">>", "|"];

export class Statements {
  readonly expressions: Expressions;

  constructor(private readonly parsing: Parsing) {
    this.expressions = new Expressions(parsing);
  }

  block(): Action {
    const { tokens } = this.parsing;
    const actions: Action[] = [];
    tokens.expect("{");
    for (tokens.skip(";", "\n"); !tokens.take("}"); tokens.skip(";", "\n"))
      actions.push(this.#statement());
    return () => {
      for (const action of actions) {
        const ending = action();
        if (ending) return ending;
      }
      return undefined;
    };
  }

  #statement(): Action {
    const { tokens } = this.parsing;
    tokens.skip("\n");
    if (tokens.is("{")) return this.block();
    if (tokens.take(";")) return () => undefined;
    if (tokens.take("if")) return this.#if();
    if (tokens.take("for")) return this.#for();
    if (tokens.take("while")) return this.#loop(this.#condition(), this.#statement());
    const action = this.#simple();
    if (!tokens.is(...ENDS)) tokens.fail();
    tokens.take(";");
    return action;
  }

  #condition(): Term {
    const { tokens } = this.parsing;
    tokens.expect("(");
    const term = this.expressions.one();
    tokens.expect(")");
    return term;
  }

  #if(): Action {
    const { tokens } = this.parsing;
    const [test, yes] = [this.#condition(), this.#statement()];
    const no = tokens.attempt(() => {
      tokens.skip(";", "\n");
      return tokens.take("else") ? this.#statement() : undefined;
    });
    return () => (isTrue(test()) ? yes() : no?.());
  }

  #loop(test: Term, body: Action, step?: Term, skipsFirstTest = false): Action {
    const { process } = this.parsing.runtime.call;
    return () => {
      for (let round = 0; (skipsFirstTest && round === 0) || isTrue(test()); step?.()) {
        if (++round % 4096 === 0) process.check();
        const ending = body();
        if (ending === "break") break;
        if (typeof ending === "object") return ending;
      }
      return undefined;
    };
  }

  #for(): Action {
    const { tokens, runtime } = this.parsing;
    const { operands } = this.expressions;
    tokens.expect("(");
    const over = tokens.attempt(() => {
      const name = isName(tokens.current) && tokens.next();
      const table = name && tokens.take("in") && operands.table();
      return table && tokens.take(")")
        ? { place: operands.variable(name).place, table }
        : undefined;
    });
    if (over) {
      const body = this.#statement();
      return () => {
        const keys = over
          .table()
          .keys(toText(runtime.table("PROCINFO").entries.get("sorted_in") ?? ""));
        let at = 0;
        function next(): number {
          const key = keys[at++];
          if (key !== undefined) over?.place?.().set(key);
          return Number(key !== undefined);
        }
        return this.#loop(next, body)();
      };
    }
    const [start, test = () => 1, step] = [";", ";", ")"].map((end) => {
      tokens.skip("\n");
      const term = tokens.is(end) ? undefined : this.expressions.one();
      tokens.expect(end);
      return term;
    });
    const loop = this.#loop(test, this.#statement(), step);
    return () => {
      start?.();
      return loop();
    };
  }

  #simple(): Action {
    const { tokens, runtime } = this.parsing;
    const { expressions } = this;
    const word = tokens.current;
    if (!/^[a-z]/.test(word) || isName(word)) {
      const term = expressions.one();
      return () => void term();
    }
    tokens.next();
    switch (word) {
      case "print":
      case "printf":
        return this.#print(word === "printf");
      case "break":
      case "continue":
        return () => word;
      case "return": {
        const term = tokens.is(...ENDS) ? undefined : expressions.one();
        return () => ({ returned: term?.() ?? UNSET });
      }
      case "next":
      case "nextfile":
      case "exit": {
        const [leave, status] = [
          new Leave(word),
          tokens.is(...ENDS) ? undefined : expressions.one(),
        ];
        return () => {
          if (status) runtime.call.status = toNumber(status()) & 255;
          throw leave;
        };
      }
      case "delete": {
        const table = expressions.operands.table();
        const key = tokens.take("[") && expressions.operands.subscript();
        return () => void (key ? table().delete(key()) : table().fill([]));
      }
      case "do": {
        const body = this.#statement();
        tokens.skip(";", "\n");
        tokens.expect("while");
        return this.#loop(this.#condition(), body, undefined, true);
      }
      default:
        return tokens.fail();
    }
  }

  #print(isFormatted: boolean): Action {
    const { tokens, runtime, streams } = this.parsing;
    const { expressions } = this;
    const bracketed = tokens.attempt(() => {
      const terms = tokens.take("(") && expressions.list();
      return terms && tokens.take(")") && tokens.is(...ENDS, ...REDIRECTS) ? terms : undefined;
    });
    const terms =
      bracketed ??
      (tokens.is(...ENDS, ...REDIRECTS) ? [() => runtime.record] : expressions.list(true));
    const operator = tokens.is(...REDIRECTS) ? tokens.next() : undefined;
    const target = operator ? expressions.joined() : undefined;
    const shown = (value: Value) =>
      typeof value === "number" ? toText(value, runtime.setting("OFMT")) : toText(value);
    return () => {
      const values = terms.map((term) => term());
      const text = isFormatted
        ? runtime.format(values)
        : values.map(shown).join(runtime.setting("OFS")) + runtime.setting("ORS");
      streams.write(text, operator, target && runtime.text(target()));
      return undefined;
    };
  }
}

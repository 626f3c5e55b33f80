// Reads what operators work on: constants, variables, fields, calls and getline.
import { splitBytes } from "../../system/bytes";
import { unsupported } from "../../system/endings";
import { unescaped } from "../../text/escapes";
import { Cell, type Table } from "./cells";
import { BUILT_IN, builtIn, readNumber } from "./functions";
import type { Parsing, Place, Term } from "./terms";
import { Field, toNumber, UNSET } from "./values";

const KEYWORD =
  /^(BEGIN|END|break|continue|delete|do|else|exit|for|func|function|if|in|next|nextfile|print|printf|return|while)$/;
const GAWK_ONLY = /^(BEGINFILE|ENDFILE|FIELDWIDTHS|FUNCTAB|SYMTAB|switch|@)$/;

export const isName = (token: string): boolean => /^[a-z_]/i.test(token) && !KEYWORD.test(token);

const placed = (place: () => Place): Term => Object.assign(() => place().get(), { place });

export class Operands {
  constructor(
    private readonly parsing: Parsing,
    private readonly list: () => Term[],
    private readonly unary: () => Term,
  ) {}

  /** With `++` or `--` before or after it. */
  counted(): Term {
    const { tokens } = this.parsing;
    const before = tokens.is("++", "--") ? tokens.next() : "";
    const term = this.#primary();
    const { place } = term;
    if (before && !place) tokens.fail();
    const sign = before || (place && tokens.is("++", "--") ? tokens.next() : "");
    if (!sign || !place) return term;
    const step = sign === "++" ? 1 : -1;
    return () => {
      const { get, set } = place();
      const value = toNumber(get());
      set(value + step);
      return before ? value + step : value;
    };
  }

  name(): string {
    const { tokens } = this.parsing;
    if (GAWK_ONLY.test(tokens.current)) throw unsupported(`gawk's ${tokens.current}`);
    return isName(tokens.current) ? tokens.next() : tokens.fail();
  }

  table(name = this.name()): () => Table {
    const cell = this.#cell(name);
    return () => cell().asTable(this.parsing.runtime.heap);
  }

  /** Reads from just after the `[`. */
  subscript(): () => string {
    const { tokens } = this.parsing;
    const key = this.#key(this.list());
    tokens.expect("]");
    if (tokens.is("[")) throw unsupported("an array of arrays", "Use a[i, j].");
    return key;
  }

  membership(terms: Term[]): Term {
    this.parsing.tokens.expect("in");
    const [key, table] = [this.#key(terms), this.table()];
    return () => Number(table().entries.has(key()));
  }

  variable(name: string): Term {
    const { runtime } = this.parsing;
    if (name === "NF")
      return placed(() => ({
        get: () => runtime.fields.length,
        set: (count) => runtime.resize(count),
      }));
    const cell = this.#cell(name);
    const get = () => cell().read();
    const place: Place = {
      get,
      set(value) {
        get();
        cell().value = value;
      },
    };
    return Object.assign(() => cell().read(), { cell, place: () => place });
  }

  #cell(name: string): () => Cell {
    const { runtime, parameters } = this.parsing;
    const index = parameters.indexOf(name);
    if (index >= 0) return () => runtime.frame[index] as Cell;
    const cell = runtime.global(name);
    return () => cell;
  }

  #key(terms: Term[]): () => string {
    const { runtime } = this.parsing;
    const [only] = terms;
    if (only && terms.length === 1) return () => runtime.text(only());
    return () => terms.map((term) => runtime.text(term())).join(runtime.setting("SUBSEP"));
  }

  #primary(): Term {
    const { tokens, runtime } = this.parsing;
    if (/^(".|\.?\d)/.test(tokens.current)) {
      const token = tokens.next();
      const text = unescaped(token.slice(1, -1), "awk");
      const value = !token.startsWith('"')
        ? readNumber(token)
        : runtime.call.bytewise
          ? splitBytes(text)
          : text;
      return () => value;
    }
    if (tokens.is("/", "/=")) {
      const regex = tokens.regex();
      runtime.regex(regex);
      return Object.assign(() => Number(runtime.regex(regex).test(runtime.record)), { regex });
    }
    if (tokens.take("$")) return this.#field();
    if (tokens.take("(")) {
      const [first = tokens.fail(), ...rest] = this.list();
      tokens.expect(")");
      return rest.length > 0 ? this.membership([first, ...rest]) : () => first();
    }
    if (tokens.take("getline")) return this.#getline();
    const { isCalled } = tokens;
    const name = this.name();
    if (BUILT_IN.has(name) || isCalled) return this.#call(name);
    if (!tokens.take("[")) return this.variable(name);
    const [tableOf, keyOf] = [this.table(name), this.subscript()];
    return placed(() => {
      const [key, table] = [keyOf(), tableOf()];
      return { get: () => table.get(key), set: (value) => table.set(key, value) };
    });
  }

  #field(): Term {
    const { tokens, runtime } = this.parsing;
    const term = tokens.is("++", "--")
      ? this.counted()
      : tokens.is("-", "+", "!")
        ? this.unary()
        : this.#primary();
    const indexOf = () => Math.trunc(toNumber(term()));
    function place(): Place {
      const index = indexOf();
      return { get: () => runtime.field(index), set: (value) => runtime.setField(index, value) };
    }
    return Object.assign(() => runtime.field(indexOf()), { place });
  }

  #getline(): Term {
    const { tokens, runtime, streams } = this.parsing;
    streams.readsAhead = true;
    const target =
      tokens.is("$") || isName(tokens.current)
        ? (this.#primary().place ?? tokens.fail())
        : undefined;
    const file = tokens.take("<") ? this.#primary() : undefined;
    return () => {
      const record = file ? streams.read(runtime.text(file())) : streams.main.nextNow();
      if (typeof record !== "string") return record ?? 0;
      if (target) target().set(new Field(record));
      else runtime.record = record;
      return 1;
    };
  }

  #call(name: string): Term {
    const { tokens, runtime, functions } = this.parsing;
    let args: Term[] = [];
    if (tokens.take("(") && !tokens.take(")")) {
      tokens.skip("\n");
      args = this.list();
      tokens.skip("\n");
      tokens.expect(")");
    }
    const arity = BUILT_IN.get(name);
    if (arity && (args.length < arity.least || args.length > arity.most))
      throw unsupported(`${name} with ${args.length} arguments`);
    if (arity) return builtIn(name, args, this.parsing);

    functions.set(name, functions.get(name));
    return () => {
      const { parameters = 0, body } = functions.get(name) ?? {};
      const frame = Array.from({ length: parameters }, (_, index) => {
        const arg = args[index];
        return arg?.cell
          ? new Cell(arg.cell())
          : Object.assign(new Cell(), { value: arg?.() ?? UNSET });
      });
      const outer = runtime.frame;
      runtime.frame = frame;
      const ending = body?.();
      runtime.frame = outer;
      for (const { table } of frame.slice(args.length)) table?.fill([]);
      return typeof ending === "object" ? ending.returned : UNSET;
    };
  }
}

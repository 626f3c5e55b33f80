import { StatusError } from "../../system/endings";

const SKIPPED = /(?:[ \t\r]|\\\r?\n|#.*)*/y;
const TOKEN =
  /"(?:\\.|[^"\\\n])*"|0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[a-zA-Z_]\w*|\*\*=?|\+\+|--|&&|\|[|&]|>>|!~|[-+*/%^<>=!]=|.|$/sy;
const REGEX = /\/((?:\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\n])*\]|[^/\\\n])*)\//y;

/** An awk program, one token at a time. */
export class Tokens {
  /** Empty at the end. */
  current = "";
  #start = 0;
  #end = 0;

  constructor(private readonly source: string) {
    this.next();
  }

  /** True if a bracket follows with no space, as it does a function's name. */
  get isCalled(): boolean {
    return this.source[this.#end] === "(";
  }

  /** Gives the current token, and moves on. */
  next(): string {
    const passed = this.current;
    SKIPPED.lastIndex = this.#end;
    SKIPPED.test(this.source);
    this.#start = TOKEN.lastIndex = SKIPPED.lastIndex;
    const [token = ""] = TOKEN.exec(this.source) ?? [];
    this.#end = this.#start + token.length;
    this.current = token.replace(/^\*\*/, "^");
    return passed;
  }

  is(...tokens: string[]): boolean {
    return tokens.includes(this.current);
  }

  take(token: string): boolean {
    return this.is(token) && this.next() === token;
  }

  expect(token: string): void {
    if (!this.take(token)) this.fail();
  }

  skip(...tokens: string[]): void {
    while (this.is(...tokens)) this.next();
  }

  /** Only the parser knows that a slash starts one. */
  regex(): string {
    REGEX.lastIndex = this.#start;
    const [, text = this.fail()] = REGEX.exec(this.source) ?? [];
    this.#end = REGEX.lastIndex;
    this.next();
    return text;
  }

  /** Goes back to where it was, if `read` gives nothing. */
  attempt<T>(read: () => T | undefined): T | undefined {
    const start = this.#start;
    const result = read();
    if (result !== undefined) return result;
    this.#end = start;
    this.next();
    return undefined;
  }

  fail(): never {
    const line = this.source.slice(0, this.#start).split("\n").length;
    const rest = this.source.slice(this.#start, this.#start + 30).split("\n")[0];
    throw new StatusError(`line ${line}: syntax error at ${rest ? `'${rest}'` : "its end"}`, 1);
  }
}

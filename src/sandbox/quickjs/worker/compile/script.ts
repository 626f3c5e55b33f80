import {
  type CallExpression,
  type MemberExpression,
  type NewExpression,
  type Node,
  type Options,
  type Program,
  parse,
} from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";
import { transform } from "sucrase";
import { mendEnums } from "../../../../base/enums";
import { keepingNamespaces } from "./namespaces";

/** The parameter through which compiled text reaches its `Support`. */
export const SUPPORT = "__fumehood";

const IMPORT_CALL = /(?<![\w$.])import\(/;
const PLAIN_PATH = /^(?!super\b|import\b)[\w$]+(\??\.[\w$]+)*$/;

export class CompileError extends Error {
  override readonly name = "SyntaxError";

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

export function stripTypes(text: string, keepUnusedImports: boolean): string {
  const strip = (text: string) =>
    transform(text, { transforms: ["typescript"], keepUnusedImports, disableESTransforms: true })
      .code;
  return mendEnums(located(() => keepingNamespaces(text, strip)));
}

/** Parsed JavaScript on its way to being a function's body. Every line keeps its number. */
export class Script {
  readonly program: Program;
  readonly edits: MagicString;

  constructor(
    readonly source: string,
    options: Partial<Options>,
  ) {
    this.program = located(() =>
      parse(source, { ecmaVersion: "latest", locations: true, ...options }),
    );
    this.edits = new MagicString(source);
    if (source.startsWith("#!")) this.replace(0, 2, "//");

    walk(this.program, {
      ImportExpression: ({ start }) =>
        this.replace(start, start + "import".length, `${SUPPORT}.import`),
      MetaProperty: ({ meta, start, end }) => {
        if (meta.name === "import") this.replace(start, end, `${SUPPORT}.meta`);
      },
      CallExpression: (node) => this.#lendImport(node),
      NewExpression: (node) => this.#lendImport(node),
      MemberExpression: (node) => this.#completeStack(node),
      BlockStatement: ({ body }) => this.markDestructuring(body),
      ThrowStatement: ({ argument }) => this.wrap(argument, ` ${SUPPORT}.thrown((`, "))"),
    });
  }

  replace(start: number, end: number, text: string): void {
    this.edits.update(start, end, text + this.source.slice(start, end).replace(/[^\n]/g, ""));
  }

  wrap({ start, end }: Pick<Node, "start" | "end">, before: string, after: string): void {
    this.edits.prependRight(start, before).appendLeft(end, after);
  }

  /**
   * For text that goes inside `with`. A function found there would get the scope as its `this`, and
   * QuickJS miscompiles any `name?.()`. So those calls become `(0, name)()`.
   */
  detachCalls(isInScope: (name: string) => boolean): void {
    const detached = new Set<number>();
    walk(this.program, {
      CallExpression: ({ callee, optional }) => {
        if (callee.type !== "Identifier" || !(optional || isInScope(callee.name))) return;
        this.wrap(callee, "(0,", ")");
        detached.add(callee.start);
      },
      // A line that opens with a bracket would continue the one before.
      ExpressionStatement: ({ start }) => {
        if (detached.has(start)) this.edits.prependRight(start, "0,");
      },
    });
  }

  /** Packages hide `import()` from bundlers, as `new Function("name", "return import(name)")`. */
  #lendImport(node: CallExpression | NewExpression): void {
    const [{ callee }, first, code] = [node, node.arguments[0], node.arguments.at(-1)];
    if (callee.type !== "Identifier" || !/^(Function|eval)$/.test(callee.name)) return;
    if (!first || code?.type !== "Literal" || !IMPORT_CALL.test(String(code.value))) return;
    const lent = String(code.value).replace(IMPORT_CALL, `${SUPPORT}.import(`);
    this.replace(code.start, code.end, JSON.stringify(lent));
    if (callee.name === "eval") return;
    this.edits.prependRight(first.start, `"${SUPPORT}", `);
    this.edits.appendLeft(node.end, `.bind(undefined, ${SUPPORT})`);
  }

  /** Has an error's `stack` put right before it is read. */
  #completeStack({ object, property, optional, end }: MemberExpression): void {
    const dot = property.start - 1;
    if (this.source.slice(dot, end) !== ".stack") return;
    const owner = this.source.slice(object.start, object.end);
    // A call around the owner would break `new a.stack()` and `a?.b.stack`, so it goes in the key.
    if (PLAIN_PATH.test(owner))
      this.replace(dot, end, `${optional ? "." : ""}[${SUPPORT}.withStack(${owner}), "stack"]`);
    else if (object.type === "NewExpression") this.wrap(object, ` ${SUPPORT}.withStack(`, ")");
  }

  /** QuickJS records no position for destructuring, and would blame the statement before. */
  markDestructuring(statements: Program["body"]): void {
    for (const statement of statements) {
      if (statement.type !== "VariableDeclaration") continue;
      if (statement.declarations.every(({ id }) => id.type === "Identifier")) continue;
      this.edits.prependRight(statement.start, ";0;");
    }
  }
}

/** For a text that can be read in two ways. If neither works, the one that got further was meant. */
export function either<Result>(first: () => Result, second: () => Result): Result {
  try {
    return first();
  } catch (firstError) {
    if (!(firstError instanceof CompileError)) throw firstError;
    try {
      return second();
    } catch (error) {
      throw error instanceof CompileError && error.line < firstError.line ? firstError : error;
    }
  }
}

export function located<Result>(parser: () => Result): Result {
  try {
    return parser();
  } catch (error) {
    // Both parsers end their message with the position.
    const [, message, line] = /^\w+: (.*) \((\d+):\d+\)$/s.exec(String(error)) ?? [];
    throw message ? new CompileError(message, Number(line)) : error;
  }
}

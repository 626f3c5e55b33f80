import { type ImportDeclaration, type Node, type Program, parse } from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";
import { transform } from "sucrase";

/** The parameter through which compiled code reaches `ProgramSupport` in `guest/program.ts`. */
const SUPPORT = "__fumehood";

export class CompileError extends Error {
  override readonly name = "SyntaxError";

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/**
 * Turns JavaScript or TypeScript into the text of an async function that returns the value of its
 * last expression. Every line keeps its number.
 */
export function compile(code: string): string {
  const { source, program } = parseCode(code.replace(/^#!/, "//"));
  const edits = new MagicString(source);
  const replace = (start: number, end: number, text: string): void => {
    edits.update(start, end, text + source.slice(start, end).replace(/[^\n]/g, ""));
  };
  const wrap = (node: Node, before: string, after: string): void => {
    edits.prependRight(node.start, before).appendLeft(node.end, after);
  };

  walk(program, {
    ImportExpression: ({ start }) => replace(start, start + "import".length, `${SUPPORT}.import`),
    MetaProperty({ meta, start, end }) {
      if (meta.name === "import") replace(start, end, `${SUPPORT}.meta`);
    },
    // QuickJS records no position for destructuring, and would blame the statement before.
    BlockStatement({ body }) {
      for (const statement of body) {
        if (statement.type !== "VariableDeclaration") continue;
        if (statement.declarations.every(({ id }) => id.type === "Identifier")) continue;
        edits.prependRight(statement.start, ";0;");
      }
    },
    ThrowStatement: ({ argument }) => wrap(argument, ` ${SUPPORT}.thrown((`, "))"),
  });

  const last = program.body.findLast(({ type }) => type !== "EmptyStatement");
  for (const statement of program.body) {
    const { start, end } = statement;
    if (statement.type === "ExpressionStatement") {
      if (statement.directive === "use strict") continue;
      const expressionEnd = source[end - 1] === ";" ? end - 1 : end;
      const opening = `${statement === last ? "return " : ""}${SUPPORT}.watch((`;
      wrap({ ...statement, end: expressionEnd }, opening, "))");
    } else if (statement.type === "ImportDeclaration") {
      replace(start, end, importStatement(statement));
    } else if (statement.type === "ExportDefaultDeclaration") {
      const { declaration } = statement;
      const isNamed =
        declaration.type.endsWith("Declaration") && "id" in declaration && declaration.id;
      const keywordsEnd = source.indexOf("default", start) + "default".length;
      replace(start, keywordsEnd, isNamed ? "" : `${SUPPORT}.exported =`);
    } else if (statement.type === "ExportNamedDeclaration" && statement.declaration) {
      replace(start, start + "export".length, "");
    } else if (statement.type.startsWith("Export")) {
      replace(start, end, "");
    }
    edits.prependRight(start, `;${SUPPORT}.line = ${statement.loc?.start.line};`);
  }
  return `(async function (${SUPPORT}) {${edits}\n})`;
}

function parseCode(code: string): { source: string; program: Program } {
  try {
    const { code: source } = transform(code, {
      transforms: ["typescript"],
      keepUnusedImports: true,
      disableESTransforms: true,
    });
    const program = parse(source, {
      ecmaVersion: "latest",
      locations: true,
      allowAwaitOutsideFunction: true,
      allowImportExportEverywhere: true,
      allowReturnOutsideFunction: true,
    });
    return { source, program };
  } catch (error) {
    // Both parsers end their message with the position.
    const [, message, line] = /^\w+: (.*) \((\d+):\d+\)$/s.exec(String(error)) ?? [];
    throw message ? new CompileError(message, Number(line)) : error;
  }
}

function importStatement({ source, specifiers }: ImportDeclaration): string {
  const namespace = `await ${SUPPORT}.import(${source.raw})`;
  const bindings = specifiers.map((specifier) => {
    const local = specifier.local.name;
    if (specifier.type === "ImportNamespaceSpecifier") return `${local} = ${namespace}`;
    if (specifier.type === "ImportDefaultSpecifier") return `{ default: ${local} } = ${namespace}`;
    const { imported } = specifier;
    const name = imported.type === "Identifier" ? imported.name : imported.raw;
    return `{ ${name}: ${local} } = ${namespace}`;
  });
  return bindings.length > 0 ? `const ${bindings.join(", ")};` : `${namespace};`;
}

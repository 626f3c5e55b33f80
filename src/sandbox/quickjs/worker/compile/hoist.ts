import type { AnyNode, CallExpression, Program, VariableDeclaration } from "acorn";
import { ancestor, simple as walk } from "acorn-walk";
import { HOISTED } from "../../compiled";
import { declaredNames } from "./declarations";
import type { Script } from "./script";

type Statement = Program["body"][number];

const MAY_HOIST = /\b(jest|vi|vitest)\s*\.\s*(\w*[mM]ock|hoisted)\b/;
const JEST_CALL = /^jest\.(mock|unmock|deepUnmock|(en|dis)ableAutomock)$/;
const VITEST_CALL = /^vi(test)?\.(mock|unmock|hoisted)$/;
const TAKES_IMPORT = /^vi(test)?\.(mock|unmock|doMock|doUnmock)$/;

/**
 * Makes `jest.mock` and `vi.mock` run first, as their transpilers do. Each becomes a function, so no
 * line moves. Gives the names of those at the top level, for the caller to run. It must edit last.
 */
export function hoistMocks(script: Script): string[] {
  if (!MAY_HOIST.test(script.source)) return [];
  const { program, edits } = script;
  const hoisted = new Map<AnyNode, Statement[]>();
  const nested: Statement[] = [];
  const mentioned = new Set<string>();

  ancestor(program, {
    CallExpression(call, _, ancestors) {
      const name = calleeOf(call);
      const [first] = call.arguments;
      const path = first?.type === "AwaitExpression" ? first.argument : first;
      if (first && path?.type === "ImportExpression" && TAKES_IMPORT.test(name))
        script.replace(first.start, path.source.start, "(");
      const [statement, block, ...between] = enclosing(ancestors as AnyNode[]);
      if (!statement || !block) return;
      const isWhole = between.every(({ type }) => /^(Await|VariableDeclarator)/.test(type));
      if (!isWhole || !(JEST_CALL.test(name) || VITEST_CALL.test(name))) return;
      if (statement.type === "VariableDeclaration" && !name.endsWith("hoisted")) return;
      if (name.startsWith("jest")) walk(call, { Identifier: ({ name }) => mentioned.add(name) });
      if (block !== program && name.startsWith("vi")) nested.push(statement as Statement);
      else hoisted.set(block, [...(hoisted.get(block) ?? []), statement as Statement]);
    },
  });

  // Babel takes along the constants that a factory uses, unless their names start with "mock".
  const isNeeded = ({ kind, declarations }: VariableDeclaration) =>
    kind === "const" &&
    declarations.every(({ init }) => init && isPure(init)) &&
    declarations.some(
      ({ id }) => "name" in id && mentioned.has(id.name) && !/^mock/i.test(id.name),
    );
  const constants = program.body.filter((s) => s.type === "VariableDeclaration" && isNeeded(s));
  const top = [...constants, ...new Set(hoisted.get(program))].map((s) => enclose(script, s));
  hoisted.delete(program);
  for (const [block, statements] of hoisted) {
    const calls = statements.map((statement) => `${enclose(script, statement)}();`);
    edits.appendLeft(block.start + 1, calls.join(""));
  }
  // Vitest hoists to the top of the file from any depth.
  for (const { start, end } of nested.filter(({ type }) => type === "ExpressionStatement")) {
    edits.append(`\n;function ${HOISTED}${start}() { ${edits.slice(start, end)} }`);
    script.wrap({ start, end }, "if (false) {", "}");
    top.push(HOISTED + start);
  }
  return top;
}

/** The statement around a call, its block, and the nodes between the statement and the call. */
function enclosing(ancestors: AnyNode[]): AnyNode[] {
  const at = ancestors.findLastIndex(({ type }) => type === "Program" || type === "BlockStatement");
  const [block, statement, ...inner] = ancestors.slice(at, -1);
  const isPlain = /^(ExpressionStatement|VariableDeclaration)$/.test(`${statement?.type}`);
  return block && statement && isPlain ? [statement, block, ...inner] : [];
}

/** "jest.mock" for `jest.mock()`, and for `jest.unmock().mock()`. */
function calleeOf({ callee }: CallExpression): string {
  if (callee.type !== "MemberExpression" || callee.property.type !== "Identifier") return "";
  const { object, property } = callee;
  if (object.type === "Identifier") return `${object.name}.${property.name}`;
  const isChain = object.type === "CallExpression" && JEST_CALL.test(calleeOf(object));
  return isChain ? `jest.${property.name}` : "";
}

function isPure(node: AnyNode): boolean {
  if (node.type === "ArrayExpression") return node.elements.every((item) => item && isPure(item));
  if (node.type === "ObjectExpression") return node.properties.every(isPure);
  if (node.type === "Property") return !node.computed && isPure(node.value);
  if (node.type === "TemplateLiteral") return node.expressions.length === 0;
  if (node.type === "UnaryExpression") return isPure(node.argument);
  return /^Literal|FunctionExpression$/.test(node.type);
}

/** Turns a statement into a function that runs it, and gives the function's name. */
function enclose(script: Script, statement: Statement): string {
  const { start } = statement;
  let opening = ";";
  let values = statement.type === "ExpressionStatement" ? [statement.expression] : [];
  if (statement.type === "VariableDeclaration") {
    opening += `var ${declaredNames(statement)};`;
    values = statement.declarations.flatMap(({ init }) => init ?? []);
    script.replace(start, start + statement.kind.length, "0,");
  }
  if (values.some(({ type }) => type === "AwaitExpression")) opening += "async ";
  script.wrap(statement, `${opening}function ${HOISTED}${start}() {`, "}");
  return HOISTED + start;
}

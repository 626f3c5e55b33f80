import type { Declaration, FunctionDeclaration, Node, VariableDeclaration } from "acorn";
import { ancestor as walk } from "acorn-walk";
import { guardConstants } from "./constants";
import { declaredNames, nameDefault, namedDefault, requestOf } from "./declarations";
import { Script, SUPPORT, stripTypes } from "./script";

const TOP_LEVEL = {
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowReturnOutsideFunction: true,
};
/** `f<T>(x)` is JavaScript too, with another meaning. */
const MAY_HAVE_TYPE_ARGUMENTS = /(?<!=)>\s*[(`\n/]/;

/**
 * Turns a run's JavaScript or TypeScript into the text of a `CompiledCode`. Its declarations become
 * assignments to a scope object, so they last, can be repeated, and hide no global from modules.
 */
export function compileCode(code: string): string {
  const script = parsed(code);
  const { program, source, edits } = script;
  const names: string[] = [];
  const lexicalNames: string[] = [];
  let prologue = "";

  function declare(declaration: Declaration): void {
    names.push(...declaredNames(declaration));
    const isHoisted = "kind" in declaration ? declaration.kind === "var" : "params" in declaration;
    if (!isHoisted) lexicalNames.push(...declaredNames(declaration));
    if (declaration.type === "FunctionDeclaration") prologue += assignFunction(script, declaration);
    else if (declaration.type === "ClassDeclaration")
      script.wrap(declaration, `${declaration.id.name} = `, ";");
    else if (declaration.kind !== "var") assignVariables(script, declaration);
  }

  script.detachCalls((name) => name !== "eval");
  guardConstants(script);
  // A `var` belongs to the top level from inside any block.
  walk(program, {
    VariableDeclaration(node, _, ancestors) {
      if (node.kind !== "var" || ancestors.some(({ type }) => /Function|StaticBlock/.test(type)))
        return;
      names.push(...declaredNames(node));
      assignVariables(script, node, ancestors.at(-2));
    },
  });

  const last = program.body.findLast(({ type }) => type !== "EmptyStatement");
  for (const statement of program.body) {
    const { start, end } = statement;
    const request = requestOf(statement);
    if (request) script.replace(start, end, `await ${SUPPORT}.bind(${JSON.stringify(request)});`);
    else if (statement.type === "ExpressionStatement") {
      if (statement.directive === "use strict") prologue = `"use strict";${prologue}`;
      else if (statement === last)
        script.wrap({ start, end: end - Number(source[end - 1] === ";") }, "return (", ")");
    } else if (statement.type === "ExportDefaultDeclaration" && !namedDefault(statement)) {
      nameDefault(script, statement, `${SUPPORT}${start}`);
    } else if (
      statement.type === "ExportDefaultDeclaration" ||
      statement.type === "ExportNamedDeclaration"
    ) {
      const declaration = statement.declaration as Declaration | null;
      script.replace(start, declaration?.start ?? end, "");
      if (declaration) declare(declaration);
    } else if (statement.type.endsWith("Declaration")) declare(statement as Declaration);
    edits.prependRight(start, `;${SUPPORT}.line = ${statement.loc?.start.line};`);
  }
  const body = `async function (${SUPPORT}) {${prologue}${edits}\n}`;
  return `({ ...${JSON.stringify({ names, lexicalNames })}, body(${SUPPORT}) { with (${SUPPORT}) return (0, ${body}) } })`;
}

/** Most code has no types, and Sucrase is slow the first time. */
function parsed(code: string): Script {
  const asTypeScript = (): Script => new Script(stripTypes(code, true), TOP_LEVEL);
  if (MAY_HAVE_TYPE_ARGUMENTS.test(code)) return asTypeScript();
  try {
    return new Script(code, TOP_LEVEL);
  } catch {
    return asTypeScript();
  }
}

function assignVariables(script: Script, node: VariableDeclaration, parent?: Node): void {
  const { start, kind, declarations } = node;
  const inLoopHead = parent?.type.startsWith("For") && "body" in parent && parent.body !== node;
  // Without something before it, a pattern would read as a block.
  script.replace(start, start + kind.length, inLoopHead ? "" : "0,");
  if (kind === "var") return;
  for (const { init, end } of declarations) if (!init) script.edits.appendLeft(end, " = void 0");
}

/** Gives the call that makes the assignment. It runs first, as a declaration is hoisted. */
function assignFunction(script: Script, node: FunctionDeclaration): string {
  const assigner = `${SUPPORT}${node.start}`;
  script.replace(node.id.start, node.id.end, "");
  script.wrap(node, `function ${assigner}() { ${node.id.name} = `, "}");
  return `${assigner}();`;
}

import type { AnyNode, Pattern } from "acorn";
import { ancestor as walk } from "acorn-walk";
import { boundNames, declaredNames } from "./declarations";
import { type Script, SUPPORT } from "./script";

/** A run's top-level `const` becomes a property, so this makes its code's assignments to one throw. */
export function guardConstants(script: Script): void {
  const constants = script.program.body
    .map((node) => (node.type === "ExportNamedDeclaration" ? node.declaration : node))
    .flatMap((node) =>
      node?.type === "VariableDeclaration" && node.kind === "const" ? declaredNames(node) : [],
    );
  const isConstant = (target: AnyNode, [, ...scopes]: AnyNode[]): boolean =>
    boundNames(target as Pattern).some(
      (name) => constants.includes(name) && !scopes.some((scope) => hides(scope, name)),
    );
  const refusal = `${SUPPORT}.refuseAssignment`;
  walk(script.program, {
    AssignmentExpression({ left, right }, _, ancestors) {
      if (isConstant(left, ancestors as AnyNode[])) script.wrap(right, ` ${refusal}((`, "))");
    },
    UpdateExpression({ argument, start, end }, _, ancestors) {
      if (isConstant(argument, ancestors as AnyNode[])) script.replace(start, end, ` ${refusal}()`);
    },
  });
}

/** Whether the name is declared again anywhere inside. It may say so of a scope too many. */
function hides(scope: AnyNode, name: string): boolean {
  if (!/Function|Block|^For|Catch|Switch/.test(scope.type)) return false;
  const patterns: (Pattern | null | undefined)[] = [];
  walk(scope, {
    VariableDeclarator: ({ id }) => void patterns.push(id),
    Function: ({ id, params }) => void patterns.push(id, ...params),
    Class: ({ id }) => void patterns.push(id),
    CatchClause: ({ param }) => void patterns.push(param),
  });
  return patterns.some((pattern) => boundNames(pattern ?? null).includes(name));
}

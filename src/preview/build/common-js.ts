// What can be told of a CommonJS file without running it.
import type { AnyNode, Node, Program } from "acorn";
import { simple as walk } from "acorn-walk";
import type { Import } from "./imports";
import { dottedName } from "./javascript";

export interface CommonJs {
  requires: Import[];
  /** Only `export *` relies on these. */
  names: string[];
  /** What it requires in order to export all of it. */
  passedOn: string[];
}

const isExports = (node: AnyNode): boolean => /^(module\.)?exports$/.test(dottedName(node));

function textOf(node?: AnyNode): string | undefined {
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0)
    return node.quasis[0]?.value.raw;
  return node?.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
}

const required = (node?: AnyNode): string | undefined =>
  node?.type === "CallExpression" && dottedName(node.callee) === "require"
    ? textOf(node.arguments[0])
    : undefined;

/** Whether a comparison of NODE_ENV holds. Undefined for any other test. */
function outcomeOf(test: AnyNode): boolean | undefined {
  if (test.type !== "BinaryExpression" || !/^[!=]=/.test(test.operator)) return undefined;
  const mode = textOf(test.left) ?? textOf(test.right);
  const isOfMode = [test.left, test.right].map(dottedName).includes("process.env.NODE_ENV");
  if (!isOfMode || mode === undefined) return undefined;
  return (mode === "development") === test.operator.startsWith("=");
}

export function readCommonJs(program: Program, path: string): CommonJs {
  const calls: [Node, string][] = [];
  const dead: Node[] = [];
  const names: (string | undefined)[] = [];
  const passedOn: (string | undefined)[] = [];

  function branch(node: { test: AnyNode; consequent: Node; alternate?: Node | null }): void {
    const holds = outcomeOf(node.test);
    const skipped = holds ? node.alternate : node.consequent;
    if (holds !== undefined && skipped) dead.push(skipped);
  }
  walk(program, {
    IfStatement: branch,
    ConditionalExpression: branch,
    CallExpression(node) {
      const [first, second] = node.arguments;
      const [specifier, callee] = [required(node), dottedName(node.callee)];
      if (specifier) calls.push([node, specifier]);
      else if (/__export(Star)?$/.test(callee)) passedOn.push(required(first));
      else if (callee === "Object.defineProperty" && first && isExports(first))
        names.push(textOf(second));
    },
    AssignmentExpression({ left, right }) {
      if (left.type !== "MemberExpression") return;
      if (isExports(left.object))
        names.push(left.computed ? textOf(left.property) : dottedName(left.property));
      if (!isExports(left)) return;
      passedOn.push(required(right));
      for (const each of right.type === "ObjectExpression" ? right.properties : []) {
        if (each.type === "SpreadElement") passedOn.push(required(each.argument));
        else if (!each.computed) names.push(textOf(each.key) ?? dottedName(each.key));
      }
    },
  });
  return {
    requires: calls
      .filter(([call]) => !dead.some(({ start, end }) => start <= call.start && call.end <= end))
      .map(([{ loc }, specifier]) => {
        const place = { path, line: loc?.start.line ?? 1 };
        return { specifier, place, kind: "require", names: [] };
      }),
    names: names.filter((name) => name !== undefined),
    passedOn: passedOn.filter((name) => name !== undefined),
  };
}

// Which of the project's files a test calls, and with what.
import { parser } from "@lezer/javascript";

type SyntaxNode = ReturnType<typeof parser.parse>["topNode"];

const CALLS = /^(CallExpression|NewExpression|JSXOpenTag|JSXSelfClosingTag)$/;
const BINDS = /^(ImportDeclaration|VariableDeclaration|ForOfSpec)$/;
/** What a parameter holds. */
export const ANYTHING = "";

/** The files that a value comes `from`, and all that went into it. */
interface Value {
  from: string[];
  holds: string[];
}

const joined = (values: Value[]): Value => ({
  from: [...new Set(values.flatMap(({ from }) => from))],
  holds: [...new Set(values.flatMap(({ holds }) => holds))],
});

/** Each call into a file, with the files that its arguments were made from. Scopes are ignored. */
export function callsIn(
  source: string,
  filesNamed: (text: string) => string[],
): { callee: string; given: string[] }[] {
  const calls: ReturnType<typeof callsIn> = [];
  const variables = new Map<string, Value>();
  const textOf = ({ from, to }: SyntaxNode): string => source.slice(from, to);

  function bind(node: SyntaxNode, value: Value): void {
    if (/^(VariableDefinition|PropertyName)$/.test(node.name)) {
      const name = textOf(node);
      variables.set(name, joined([variables.get(name) ?? value, value]));
    } else if (!node.name.endsWith("Expression"))
      for (const child of childrenOf(node)) bind(child, value);
  }

  function visit(node: SyntaxNode): Value {
    if (/^(VariableName|JSXIdentifier)$/.test(node.name))
      return variables.get(textOf(node)) ?? joined([]);
    if (node.name === "String") {
      const files = filesNamed(textOf(node));
      return { from: files, holds: files };
    }
    if (node.name === "ParamList") bind(node, { from: [], holds: [ANYTHING] });
    const children = childrenOf(node);
    const values = children.map(visit);
    const all = joined(values);
    if (BINDS.test(node.name)) bind(node, all);
    const first = textOf(node.firstChild ?? node);
    if (node.name === "AssignmentExpression") variables.set(first, all);
    if (!CALLS.test(node.name) || first === "require") return all;

    const { from } = values[node.name === "CallExpression" ? 0 : 1] ?? all;
    const given = children.at(-1)?.name === "ArgList" ? (values.at(-1) as Value).holds : [];
    for (const callee of from) calls.push({ callee, given });
    return { from, holds: all.holds };
  }

  visit(parser.configure({ dialect: "ts jsx" }).parse(source).topNode);
  return calls;
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

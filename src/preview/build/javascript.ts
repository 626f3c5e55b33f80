import { type AnyNode, type Program, parse } from "acorn";
import { type Transform, transform } from "sucrase";
import { mendEnums } from "../../base/enums";
import { type CompilerOptions, jsxOptions } from "../../workspace/tsconfig";
import { buildFailure } from "./sources";

/** "either" is a module only if it must be. So is "package", which is otherwise CommonJS. */
export type Kind = "classic" | "module" | "either" | "handler" | "package";

interface Parsed {
  code: string;
  program: Program;
}

/** Takes out types and JSX, as the ending of `name` allows, and parses what is left. */
export function toJavaScript(
  text: string,
  path: string,
  name: string,
  kind: Kind,
  config: CompilerOptions = {},
): Parsed {
  const hasTypes = /\.[cm]?tsx?$/i.test(name);
  const transforms: Transform[] = hasTypes ? ["typescript"] : [];
  if (!/ts$/i.test(name)) transforms.push("jsx");

  const parseAs = (code: string, isModule: boolean): Parsed => ({
    code,
    program: parse(code, {
      ecmaVersion: "latest",
      locations: true,
      sourceType: isModule ? "module" : "script",
      allowReturnOutsideFunction: kind === "handler" || (kind === "package" && !isModule),
    }),
  });
  const mayBePlain = kind === "either" || (kind === "package" && !/\.m[jt]s$/.test(name));
  const parsed = (code: string): Parsed =>
    (mayBePlain && attempt(() => parseAs(code, false))) ||
    parseAs(code, kind !== "classic" && kind !== "handler");

  try {
    // JSX is allowed in any JavaScript, but most has none.
    const plain = !hasTypes && attempt(() => parsed(text));
    // React's own JSX needs only the global, which works in any kind of script.
    const jsx = jsxOptions(text, config);
    const isOther =
      jsx.jsxPragma || (kind === "module" && (jsx.jsxImportSource ?? "react") !== "react");
    const options = {
      ...(isOther && jsx),
      transforms,
      production: true,
      disableESTransforms: true,
    };
    return plain || parsed(mendEnums(transform(text, options).code));
  } catch (error) {
    // Both parsers end their message with the position.
    const [, message, line] = /^\w+: (.*) \((\d+):\d+\)$/s.exec(String(error)) ?? [];
    const place = { path, line: Number(line ?? 1) };
    const problem = message?.includes("sourceType: module")
      ? 'This script uses import or export. Add type="module" to its <script> tag.'
      : `Syntax error: ${message ?? error}`;
    const source = line && text.split("\n")[place.line - 1]?.trim().slice(0, 200);
    throw buildFailure(place, source ? `${problem}\n  ${source}` : problem);
  }
}

export function dottedName(node: AnyNode): string {
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed || node.optional) return "?";
  return `${dottedName(node.object)}.${dottedName(node.property)}`;
}

function attempt(parser: () => Parsed): Parsed | undefined {
  try {
    return parser();
  } catch {
    return undefined;
  }
}

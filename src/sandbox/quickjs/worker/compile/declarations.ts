import type {
  Declaration,
  ExportDefaultDeclaration,
  Identifier,
  Literal,
  Pattern,
  Program,
} from "acorn";
import type MagicString from "magic-string";
import type { Request } from "../../compiled";

type Statement = Program["body"][number];

/** The part of a `Script` that is used here. */
interface Edited {
  source: string;
  edits: MagicString;
  replace(start: number, end: number, text: string): void;
}

export const nameOf = (node: Identifier | Literal): string =>
  node.type === "Identifier" ? node.name : String(node.value);

export function declaredNames(declaration: Declaration): string[] {
  if (declaration.type !== "VariableDeclaration") return [declaration.id.name];
  return declaration.declarations.flatMap(({ id }) => boundNames(id));
}

export function boundNames(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => boundNames("value" in part ? part.value : part));
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    default:
      return [];
  }
}

/** What a statement asks of another module, if anything. */
export function requestOf(statement: Statement): Request | undefined {
  if (!("source" in statement && statement.source)) return undefined;
  const request: Request = {
    specifier: nameOf(statement.source),
    line: statement.loc?.start.line ?? 0,
    imports: [],
    reexports: [],
    star: false,
  };
  if (statement.type === "ExportAllDeclaration") {
    if (statement.exported) request.reexports.push([nameOf(statement.exported), "*"]);
    else request.star = true;
    return request;
  }
  for (const part of statement.specifiers) {
    const local = nameOf(part.local);
    if (part.type === "ExportSpecifier") request.reexports.push([nameOf(part.exported), local]);
    else if (part.type === "ImportSpecifier") request.imports.push([local, nameOf(part.imported)]);
    else request.imports.push([local, part.type === "ImportDefaultSpecifier" ? "default" : "*"]);
  }
  return request;
}

/** The function or class that an `export default` also declares by name. */
export function namedDefault({ declaration }: ExportDefaultDeclaration): Declaration | undefined {
  const { type } = declaration;
  const declares = type === "FunctionDeclaration" || type === "ClassDeclaration";
  return declares && declaration.id ? declaration : undefined;
}

/** Turns an `export default` that has no name into a variable. */
export function nameDefault(script: Edited, { start, end }: Statement, name: string): void {
  const { source } = script;
  // The object gives an anonymous function the name "default".
  script.replace(
    start,
    source.indexOf("default", start) + "default".length,
    `;const ${name} = { default:`,
  );
  script.edits.appendLeft(source[end - 1] === ";" ? end - 1 : end, "}.default;");
}

// Sucrase drops a namespace whole, values and all. So it is given each one as a labelled block,
// and the block then becomes what TypeScript would have made.
import { type AnyNode, type LabeledStatement, parse } from "acorn";
import { ancestor as walk } from "acorn-walk";
import MagicString from "magic-string";
import { declaredNames } from "./declarations";

const HEADER = /^([ \t]*)(export[ \t]+)?namespace[ \t]+([\w$.]+)[ \t]*\{/;
const LABEL = "__fumehoodNamespace";

interface Header {
  path: string[];
  isExported: boolean;
}

/** What `strip` makes of TypeScript, with the namespaces that hold values. Every line keeps its number. */
export function keepingNamespaces(text: string, strip: (text: string) => string): string {
  const stripped = strip(text);
  if (!RegExp(HEADER, "m").test(text)) return stripped;
  const survivors = stripped.split("\n");
  const headers = new Map<string, Header>();
  const labelled = text.split("\n").map((line, at) =>
    line.replace(HEADER, (whole, indent, exported, name) => {
      // It is in a string or a comment.
      if (survivors[at]?.includes(whole)) return whole;
      headers.set(LABEL + at, { path: name.split("."), isExported: Boolean(exported) });
      return `${indent};${LABEL}${at}: {`;
    }),
  );
  return headers.size > 0 ? asFunctions(strip(labelled.join("\n")), headers) : stripped;
}

function asFunctions(source: string, headers: Map<string, Header>): string {
  const edits = new MagicString(source);
  const program = parse(source, {
    ecmaVersion: "latest",
    allowImportExportEverywhere: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
  });
  const headerOf = (node?: AnyNode) =>
    node?.type === "LabeledStatement" ? headers.get(node.label.name) : undefined;
  const hasValues = (node: AnyNode): boolean =>
    headerOf(node) ? membersOf(node).some(hasValues) : node.type !== "EmptyStatement";

  function namesIn(node: AnyNode): string[] {
    const inner = node.type === "ExportNamedDeclaration" ? node.declaration : node;
    if (inner && /^(Function|Class|Variable)Declaration$/.test(inner.type))
      return declaredNames(inner as Parameters<typeof declaredNames>[0]);
    return hasValues(node) ? (headerOf(node)?.path.slice(0, 1) ?? []) : [];
  }

  function convert(node: LabeledStatement, { path, isExported }: Header, around: AnyNode[]): void {
    const [name = ""] = path;
    const outer = headerOf(around.at(-2))?.path.at(-1);
    const siblings = membersOf(around.at(-1));
    const isMerged = siblings.some(
      (other) => other.start < node.start && namesIn(other).includes(name),
    );
    const first =
      isExported && outer ? `(${name} = ${outer}.${name} ??= ${name} ?? {})` : `(${name} ??= {})`;
    const owner = path.slice(1).reduce((object, member) => `(${object}.${member} ??= {})`, first);
    const declaration = isMerged ? "" : `${isExported && !outer ? "export " : ""}var ${name};`;
    edits.update(
      node.start,
      node.body.start,
      `${declaration}((${LABEL}) => { const ${path.at(-1)} = ${LABEL};`,
    );
    edits.appendLeft(node.end, `})(${owner});`);
    for (const member of membersOf(node)) {
      if (member.type !== "ExportNamedDeclaration" || !member.declaration) continue;
      edits.update(member.start, member.start + "export".length, "");
      const isLive = "kind" in member.declaration && member.declaration.kind !== "const";
      edits.appendLeft(
        member.end,
        `;${namesIn(member)
          .map((name) => publish(name, isLive))
          .join("")}`,
      );
    }
  }

  walk(program, {
    LabeledStatement(node, _, ancestors) {
      const header = headerOf(node);
      if (header && hasValues(node)) convert(node, header, ancestors.slice(0, -1) as AnyNode[]);
    },
  });
  return edits.toString();
}

function membersOf(node?: AnyNode): AnyNode[] {
  if (node?.type === "LabeledStatement") return membersOf(node.body);
  return node?.type === "Program" || node?.type === "BlockStatement" ? node.body : [];
}

function publish(name: string, isLive: boolean): string {
  if (!isLive) return `${LABEL}.${name} = ${name};`;
  const accessors = `get: () => ${name}, set: (${LABEL}) => { ${name} = ${LABEL} }`;
  return `Object.defineProperty(${LABEL}, "${name}", { enumerable: true, configurable: true, ${accessors} });`;
}

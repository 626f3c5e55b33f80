// Reads the library's built type declarations.
import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";

const printer = ts.createPrinter({ removeComments: true });

const files = () =>
  readdirSync("dist/lib", { recursive: true })
    .filter((path) => path.endsWith(".d.ts"))
    .sort()
    .map((path) =>
      ts.createSourceFile(path, readFileSync(`dist/lib/${path}`, "utf8"), ts.ScriptTarget.Latest),
    );

/** What each entry exports, and every declaration behind that, in an order that no refactoring changes. */
export function declarations() {
  const exported = [];
  const declared = [];
  for (const file of files()) {
    for (const node of file.statements) {
      if (ts.isImportDeclaration(node)) continue;
      if (!ts.isExportDeclaration(node))
        declared.push(printer.printNode(ts.EmitHint.Unspecified, node, file));
      else if (!file.fileName.startsWith("assets"))
        exported.push(
          `${file.fileName}: ${node.exportClause.elements
            .map(({ name }) => name.text)
            .sort()
            .join(", ")}`,
        );
    }
  }
  return [...exported, ...declared.sort()].join("\n");
}

/** The name of every property, method and function. */
export function memberNames() {
  const names = new Set();
  function visit(node) {
    if (
      ts.isPropertySignature(node) ||
      ts.isMethodSignature(node) ||
      ts.isFunctionDeclaration(node)
    )
      names.add(node.name.text);
    ts.forEachChild(node, visit);
  }
  files().forEach(visit);
  return [...names];
}

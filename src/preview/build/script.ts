import type { AnyNode, ImportExpression, Node } from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";
import type { CompilerOptions } from "../../workspace/tsconfig";
import { SUPPORT, TURN } from "../app";
import { type CommonJs, readCommonJs } from "./common-js";
import {
  ALL,
  bindingsOf,
  type Declaration,
  type Import,
  membersOf,
  type Reexport,
  reexportsOf,
} from "./imports";
import { dottedName, type Kind, toJavaScript } from "./javascript";
import type { Place } from "./sources";

export interface Source {
  text: string;
  start: Place;
  /** Its ending says which language the text is in. */
  name: string;
  kind: Kind;
  config?: CompilerOptions;
  /** Its loops get no check. */
  skipsLoops?: boolean;
}

/** A script on its way into a page. Every line keeps its number. */
export interface Script {
  start: Place;
  /** The code, with a gap for the name of each import. */
  parts: string[];
  /** In the order of the gaps, and then what it requires. */
  imports: Import[];
  /** These two are only for a package. */
  reexports?: Reexport[];
  commonJs?: CommonJs;
  /** Any of them may name a file. */
  strings: string[];
  /** Strings that something is joined to, such as "images/". */
  starts: string[];
  /** The same, for each `import()` whose argument is computed. */
  importStarts: string[];
  isModule: boolean;
  usesReact: boolean;
}

export const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/i.test(path);

/** No text file holds it. */
const GAP = "\0\uFFFF";

/** A frame's `location` cannot be replaced, and would lead out of the app. */
const LOCATION_MEMBER = /^(\w+\.)?location\.(href|origin|pathname|search|assign|replace)$/;

export function compileScript({ text, start, name, kind, config, skipsLoops }: Source): Script {
  const padded = "\n".repeat(start.line - 1) + text.replace(/^#!/, "//");
  const { code, program } = toJavaScript(padded, start.path, name, kind, config);
  const isPackage = kind === "package";
  const edits = new MagicString(code);
  const path = JSON.stringify(start.path);
  const script: Script = {
    start,
    parts: [],
    imports: [],
    strings: [],
    starts: [],
    importStarts: [],
    isModule: program.sourceType === "module",
    usesReact: false,
  };

  function replace(from: number, to: number, text: string): void {
    edits.update(from, to, text + code.slice(from, to).replace(/[^\n]/g, ""));
  }
  function wrap({ start, end }: Node, before: string, after: string): void {
    edits.prependRight(start, before).appendLeft(end, after);
  }
  function relocate(node: Node, after = ""): void {
    wrap(node, `${SUPPORT}.${isPackage ? "locatedAtRoot" : "located"}(`, `)${after}`);
  }
  function guard({ body }: { body: Node }): void {
    if (skipsLoops) return;
    // A function may be turned into text and run in a worker, which has no support.
    wrap(body, `{typeof ${TURN}=="function"&&${TURN}();`, "}");
  }
  /** Attributes such as `with { type: "json" }` go, since every import becomes JavaScript. */
  function addImport(node: Declaration | ImportExpression): void {
    const { source } = node;
    if (source?.type !== "Literal") return;
    const place = { path: start.path, line: source.loc?.start.line ?? 1 };
    const found = { specifier: String(source.value), place };
    if (node.type === "ImportExpression") {
      script.imports.push({ ...found, kind: "dynamic", names: [ALL] });
      replace(source.start, node.end, GAP);
      return;
    }
    const bindings = bindingsOf(node);
    const isStar = node.type === "ExportAllDeclaration";
    const all = isStar
      ? node.exported && { start: code.indexOf("*", node.start), local: node.exported }
      : node.specifiers.find(({ type }) => type === "ImportNamespaceSpecifier");
    script.imports.push({
      ...found,
      kind: isStar && !all ? "star" : "static",
      names: bindings.flatMap(([original, name]) =>
        original === ALL && !isStar && !isPackage ? membersOf(program, name) : original,
      ),
      namespace: all ? code.slice(all.local.start, all.local.end) : undefined,
    });
    replace((all ?? source).start, node.end, `${GAP};`);
  }

  // As Babel does, so that each script of a page can begin with `const { useState } = React`.
  for (const node of kind === "either" && !script.isModule ? program.body : []) {
    if (node.type === "VariableDeclaration")
      replace(node.start, node.start + node.kind.length, "var");
  }

  walk(program, {
    WhileStatement: guard,
    DoWhileStatement: guard,
    ForStatement: guard,
    ForOfStatement: guard,
    ImportDeclaration: addImport,
    ExportNamedDeclaration: addImport,
    ExportAllDeclaration: addImport,
    ImportExpression(node) {
      if (node.source.type === "Literal") return addImport(node);
      script.importStarts.push(startOf(node.source));
      replace(node.start, node.start + "import".length, `${SUPPORT}.importFrom(${path})`);
    },
    MetaProperty({ meta, start, end }) {
      if (meta.name === "import") replace(start, end, `${SUPPORT}.meta(${path})`);
    },
    MemberExpression(node) {
      const name = dottedName(node);
      // A package may have a `process` of its own, whose `env` it sets.
      const env = isPackage ? node.object : node;
      if (dottedName(env) === "process.env") replace(env.start, env.end, `${SUPPORT}.env`);
      if (LOCATION_MEMBER.test(name)) relocate(node.object);
    },
    VariableDeclarator({ id, init }) {
      if (id.type !== "ObjectPattern" || !init || init.type === "SequenceExpression") return;
      if (code.endsWith("location", init.end)) relocate(init);
    },
    AssignmentExpression({ left }) {
      if (!/^(window|document)\.location$/.test(dottedName(left))) return;
      relocate(left, ".href");
    },
    Identifier({ name }) {
      script.usesReact ||= name === "React" || name === "ReactDOM";
    },
    Literal({ value }) {
      if (typeof value === "string") script.strings.push(value);
    },
    TemplateElement({ value, tail }) {
      script.strings.push(value.raw);
      if (!tail) script.starts.push(value.raw);
    },
    BinaryExpression({ left }) {
      if (left.type === "Literal") script.starts.push(String(left.value));
    },
  });
  script.parts = edits.toString().split(GAP);
  if (!isPackage) return script;

  const lean = { ...script, strings: [], starts: [] };
  if (script.isModule) return { ...lean, reexports: reexportsOf(program) };
  const commonJs = readCommonJs(program, start.path);
  return { ...lean, commonJs, imports: [...script.imports, ...commonJs.requires] };
}

function startOf(node: AnyNode): string {
  if (node.type === "BinaryExpression") return startOf(node.left);
  if (node.type === "TemplateLiteral") return node.quasis[0]?.value.raw ?? "";
  return node.type === "Literal" ? String(node.value) : "";
}

import type { AnyNode, Expression, Node } from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";
import { SUPPORT, TURN } from "../app";
import { type Kind, toJavaScript } from "./javascript";
import type { Place } from "./sources";

export interface Source {
  text: string;
  start: Place;
  /** Its ending says which language the text is in. */
  name: string;
  kind: Kind;
}

/** A script on its way into a page. Every line keeps its number. */
export interface Script {
  start: Place;
  /** The code, with a gap for the name of each import. */
  parts: string[];
  imports: { specifier: string; place: Place }[];
  /** Any of them may name a file. */
  strings: string[];
  /** Strings that something is joined to, such as "images/". */
  starts: string[];
  /** The same, for each `import()` whose argument is computed. */
  importStarts: string[];
  isModule: boolean;
  usesReact: boolean;
}

/** No text file holds it. */
const GAP = "\0";

/** A frame's `location` cannot be replaced, and would lead out of the app. */
const LOCATION_MEMBER =
  /^((window|document)\.)?location\.(href|origin|pathname|search|assign|replace)$/;

export function compileScript({ text, start, name, kind }: Source): Script {
  const padded = "\n".repeat(start.line - 1) + text.replace(/^#!/, "//");
  const { code, program } = toJavaScript(padded, start.path, name, kind);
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
  function guard({ body }: { body: Node }): void {
    // A function may be turned into text and run in a worker, which has no support.
    wrap(body, `{typeof ${TURN}=="function"&&${TURN}();`, "}");
  }
  /** Attributes such as `with { type: "json" }` go, since every import becomes JavaScript. */
  function addImport({ type, source, end }: Node & { source?: Expression | null }): void {
    if (source?.type !== "Literal") return;
    const place = { path: start.path, line: source.loc?.start.line ?? 1 };
    script.imports.push({ specifier: String(source.value), place });
    replace(source.start, end, GAP + (type === "ImportExpression" ? ")" : ";"));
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
      if (name === "process.env") replace(node.start, node.end, `${SUPPORT}.env`);
      if (LOCATION_MEMBER.test(name)) wrap(node.object, `${SUPPORT}.located(`, ")");
    },
    AssignmentExpression({ left }) {
      if (!/^(window|document)\.location$/.test(dottedName(left))) return;
      wrap(left, `${SUPPORT}.located(`, ").href");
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
  return { ...script, parts: edits.toString().split(GAP) };
}

function dottedName(node: AnyNode): string {
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed || node.optional) return "?";
  return `${dottedName(node.object)}.${dottedName(node.property)}`;
}

function startOf(node: AnyNode): string {
  if (node.type === "BinaryExpression") return startOf(node.left);
  if (node.type === "TemplateLiteral") return node.quasis[0]?.value.raw ?? "";
  return node.type === "Literal" ? String(node.value) : "";
}

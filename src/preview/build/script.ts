import { type AnyNode, type Expression, type Node, type Program, parse } from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";
import { type Transform, transform } from "sucrase";
import { SOURCE_PREFIX, SUPPORT } from "../app";
import { buildFailure, type Place } from "./sources";

export type Language = "js" | "ts" | "tsx";

/** "either" is a module only if it must be. */
export type Kind = "classic" | "module" | "either" | "handler";

const TRANSFORMS: Record<Language, Transform[]> = {
  js: ["jsx"],
  ts: ["typescript"],
  tsx: ["typescript", "jsx"],
};

export interface Import {
  specifier: string;
  place: Place;
  rename(name: string): void;
}

export const languageOf = (path: string): Language =>
  /\.tsx$/i.test(path) ? "tsx" : /\.[cm]?ts$/i.test(path) ? "ts" : "js";

/** A script on its way into a page. Every line keeps its number. */
export class Script {
  readonly imports: Import[] = [];
  /** Any of them may name a file. */
  readonly strings: string[] = [];
  /** Strings that something is joined to, such as "images/". */
  readonly starts: string[] = [];
  /** The same, for each `import()` whose argument is computed. */
  readonly importStarts: string[] = [];
  readonly isModule: boolean;
  usesReact = false;
  readonly #edits: MagicString;

  constructor(
    text: string,
    readonly start: Place,
    language: Language,
    kind: Kind,
  ) {
    const padded = "\n".repeat(start.line - 1) + text.replace(/^#!/, "//");
    const { code, program } = toJavaScript(padded, start.path, language, kind);
    this.isModule = program.sourceType === "module";
    this.#edits = new MagicString(code);
    this.#visit(program);
  }

  get code(): string {
    return this.#edits.toString();
  }

  /** With the name that errors will give. */
  get named(): string {
    return `${this.code}\n//# sourceURL=${SOURCE_PREFIX}${encodeURIComponent(this.start.path)}`;
  }

  #visit(program: Program): void {
    const edits = this.#edits;
    const path = JSON.stringify(this.start.path);
    const guard = ({ body }: { body: Node }): void => {
      // A function may be turned into text and run in a worker, which has no support.
      edits.appendRight(body.start, `{globalThis.${SUPPORT}?.turn();`).prependLeft(body.end, "}");
    };
    const addImport = ({ source, end }: Node & { source?: Expression | null }): void => {
      if (source) this.#addImport(source, end, ";");
    };

    walk(program, {
      WhileStatement: guard,
      DoWhileStatement: guard,
      ForStatement: guard,
      ForOfStatement: guard,
      ImportDeclaration: addImport,
      ExportNamedDeclaration: addImport,
      ExportAllDeclaration: addImport,
      ImportExpression: ({ source, start, end }) => {
        if (source.type === "Literal") return this.#addImport(source, end, ")");
        this.importStarts.push(startOf(source));
        this.#replace(start, start + "import".length, `${SUPPORT}.importFrom(${path})`);
      },
      MetaProperty: ({ meta, start, end }) => {
        if (meta.name === "import") this.#replace(start, end, `${SUPPORT}.meta(${path})`);
      },
      MemberExpression: (node) => {
        const name = dottedName(node);
        if (name === "process.env") this.#replace(node.start, node.end, `${SUPPORT}.env`);
        if (!LOCATION_MEMBER.test(name)) return;
        const { start, end } = node.object;
        edits.appendRight(start, `${SUPPORT}.located(`).prependLeft(end, ")");
      },
      AssignmentExpression: ({ left }) => {
        if (!/^(window|document)\.location$/.test(dottedName(left))) return;
        edits.appendRight(left.start, `${SUPPORT}.located(`).prependLeft(left.end, ").href");
      },
      Identifier: ({ name }) => {
        this.usesReact ||= name === "React" || name === "ReactDOM";
      },
      Literal: ({ value }) => {
        if (typeof value === "string") this.strings.push(value);
      },
      TemplateElement: ({ value, tail }) => {
        this.strings.push(value.raw);
        if (!tail) this.starts.push(value.raw);
      },
      BinaryExpression: ({ left }) => {
        if (left.type === "Literal") this.starts.push(String(left.value));
      },
    });
  }

  /** Attributes such as `with { type: "json" }` go, since every import becomes JavaScript. */
  #addImport(source: Expression, end: number, closing: string): void {
    if (source.type !== "Literal") return;
    this.imports.push({
      specifier: String(source.value),
      place: { path: this.start.path, line: source.loc?.start.line ?? 1 },
      rename: (name) => this.#replace(source.start, end, JSON.stringify(name) + closing),
    });
  }

  #replace(start: number, end: number, text: string): void {
    const lineEnds = this.#edits.original.slice(start, end).replace(/[^\n]/g, "");
    this.#edits.update(start, end, text + lineEnds);
  }
}

/** A frame's `location` cannot be replaced, and would lead out of the app. */
const LOCATION_MEMBER =
  /^((window|document)\.)?location\.(href|origin|pathname|search|assign|replace)$/;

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

function toJavaScript(
  text: string,
  path: string,
  language: Language,
  kind: Kind,
): { code: string; program: Program } {
  const parseAs = (code: string, isModule: boolean): { code: string; program: Program } => ({
    code,
    program: parse(code, {
      ecmaVersion: "latest",
      locations: true,
      sourceType: isModule ? "module" : "script",
      allowReturnOutsideFunction: kind === "handler",
    }),
  });
  const compiled = (): string =>
    transform(text, {
      transforms: TRANSFORMS[language],
      production: true,
      disableESTransforms: true,
    }).code;
  const parsed = (code: string): { code: string; program: Program } => {
    if (kind !== "either") return parseAs(code, kind === "module");
    return attempt(() => parseAs(code, false)) ?? parseAs(code, true);
  };

  try {
    // JSX is allowed in any JavaScript, but most has none.
    return (language === "js" && attempt(() => parsed(text))) || parsed(compiled());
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

function attempt<Result>(parser: () => Result): Result | undefined {
  try {
    return parser();
  } catch {
    return undefined;
  }
}

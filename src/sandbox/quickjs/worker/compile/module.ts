import type { Program } from "acorn";
import { recursive as walk } from "acorn-walk";
import type { Request } from "../../compiled";
import { declaredNames, nameDefault, namedDefault, nameOf, requestOf } from "./declarations";
import { hoistMocks } from "./hoist";
import { type Configure, mayHaveJsx, requiringRuntime, stripJsx } from "./jsx";
import { either, Script, SUPPORT, stripTypes } from "./script";

const DEFAULT = `${SUPPORT}Default`;
const DECLARE = `${SUPPORT}Declare`;
const LOCALS = "exports, require, module, __filename, __dirname";
const EXPORTED_TYPE = /\bexport\s+(?:declare\s+)?(?:interface|type|namespace)\s+([\w$]+)/g;

/** Turns a file into the text of a `CompiledModule`. `inEsPackage` is package.json's "type". */
export function compileModule(
  path: string,
  text: string,
  inEsPackage: boolean,
  configure: Configure = () => ({}),
  isForTests = false,
): string {
  if (path.endsWith(".json")) return `({ format: "json" })`;
  const hasTypes = /\.([cm]?ts|tsx)$/.test(path);
  const types = hasTypes ? [...text.matchAll(EXPORTED_TYPE)].map(([, name]) => name) : [];

  function compile(source: string, asCommonJs = source): string {
    if (/\.c[jt]s$/.test(path)) return commonJs(asCommonJs, isForTests);
    // A file of nothing but types has no syntax left to go by.
    const isOnlyTypes = types.length > 0 && !/\b(module|exports|require)\b/.test(source);
    // Jest takes such a file as CommonJS whatever package.json says, so it need not be strict.
    if (isForTests && inEsPackage && path.endsWith(".js"))
      return either(
        () => esModule(source, types, isForTests),
        () => commonJs(asCommonJs, isForTests),
      );
    if (/\.m[jt]s$/.test(path) || inEsPackage || isOnlyTypes)
      return esModule(source, types, isForTests);
    // As in Node, syntax decides.
    return either(
      () => commonJs(asCommonJs, isForTests),
      () => esModule(source, types, isForTests),
    );
  }

  function compileJsx(): string {
    const source = stripJsx(text, configure, { hasTypes });
    return compile(source, requiringRuntime(source));
  }

  if (/\.[jt]sx$/.test(path)) return compileJsx();
  if (hasTypes) return compile(stripTypes(text, false));
  return mayHaveJsx(text) ? either(() => compile(text), compileJsx) : compile(text);
}

function commonJs(source: string, isForTests: boolean): string {
  const script = new Script(source, { allowReturnOutsideFunction: true });
  script.markDestructuring(script.program.body);
  const calls = isForTests ? hoistMocks(script).map((name) => `${name}();`) : [];
  const first = script.program.body.find((statement) => !("directive" in statement));
  if (first && calls.length > 0) script.edits.prependRight(first.start, `;${calls.join("")}`);
  const body = `function (${LOCALS}) {${script.edits}\n}`;
  return `({ format: "commonjs", body: (${SUPPORT}) => ${body} })`;
}

function esModule(source: string, types: unknown[], isForTests: boolean): string {
  const script = new Script(source, { sourceType: "module" });
  const { program } = script;
  const requests: Request[] = [];
  const exports = new Map<string, string>();

  script.markDestructuring(program.body);
  for (const statement of program.body) {
    const { start, end } = statement;
    const request = requestOf(statement);
    if (request) {
      requests.push(request);
      script.replace(start, end, ";");
    } else if (statement.type === "ExportNamedDeclaration") {
      const { declaration, specifiers } = statement;
      for (const name of declaration ? declaredNames(declaration) : []) exports.set(name, name);
      for (const { exported, local } of specifiers) exports.set(nameOf(exported), nameOf(local));
      script.replace(start, declaration?.start ?? end, ";");
    } else if (statement.type === "ExportDefaultDeclaration") {
      const named = namedDefault(statement);
      exports.set("default", named ? declaredNames(named).join() : DEFAULT);
      if (named) script.replace(start, named.start, ";");
      else nameDefault(script, statement, DEFAULT);
    }
  }

  const imported = new Set(requests.flatMap(({ imports }) => imports.map(([local]) => local)));
  if (imported.size > 0) script.detachCalls((name) => imported.has(name));
  if (isForTests) for (const name of hoistMocks(script)) exports.set(name, name);
  const awaits = hasTopLevelAwait(program);
  const getters = [...exports].map(([name, local]) => `[${JSON.stringify(name)}]: () => ${local}`);
  const prologue = `"use strict"; ${DECLARE}({ ${getters} }); yield;`;
  const body = `${awaits ? "async " : ""}function* (${SUPPORT}, ${DECLARE}) {${prologue}${script.edits}\n}`;
  // Imported names are getters on the scope object, which keeps them live.
  const scope = imported.size > 0 ? `with (${SUPPORT})` : "";
  const facts = JSON.stringify({ format: "module", requests, types, awaits });
  const parameters = isForTests ? `${SUPPORT}, ${LOCALS}` : SUPPORT;
  return `({ ...${facts}, body(${parameters}) { ${scope} return (0, ${body}) } })`;
}

function hasTopLevelAwait(program: Program): boolean {
  let found = false;
  walk(program, undefined, {
    Function() {},
    AwaitExpression() {
      found = true;
    },
    ForOfStatement(node, state, visit) {
      found ||= node.await;
      visit(node.right, state);
      visit(node.body, state);
    },
  });
  return found;
}

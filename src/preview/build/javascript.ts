import { type Program, parse } from "acorn";
import { type Transform, transform } from "sucrase";
import { buildFailure } from "./sources";

/** "either" is a module only if it must be. */
export type Kind = "classic" | "module" | "either" | "handler";

interface Parsed {
  code: string;
  program: Program;
}

/** Takes out types and JSX, as the ending of `name` allows, and parses what is left. */
export function toJavaScript(text: string, path: string, name: string, kind: Kind): Parsed {
  const hasTypes = /\.[cm]?tsx?$/i.test(name);
  const transforms: Transform[] = hasTypes ? ["typescript"] : [];
  if (!/ts$/i.test(name)) transforms.push("jsx");

  const parseAs = (code: string, isModule: boolean): Parsed => ({
    code,
    program: parse(code, {
      ecmaVersion: "latest",
      locations: true,
      sourceType: isModule ? "module" : "script",
      allowReturnOutsideFunction: kind === "handler",
    }),
  });
  const parsed = (code: string): Parsed =>
    (kind === "either" && attempt(() => parseAs(code, false))) ||
    parseAs(code, kind === "module" || kind === "either");

  try {
    // JSX is allowed in any JavaScript, but most has none.
    const plain = !hasTypes && attempt(() => parsed(text));
    const options = { transforms, production: true, disableESTransforms: true };
    return plain || parsed(transform(text, options).code);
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

function attempt(parser: () => Parsed): Parsed | undefined {
  try {
    return parser();
  } catch {
    return undefined;
  }
}

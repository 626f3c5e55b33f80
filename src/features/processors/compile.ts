// Turns a processor's source into the body of a function. The page parses it, and never runs it.
import { parse } from "acorn";
import { transform } from "sucrase";
import { Failure } from "../../base/failure";
import { CompileError, located, stripTypes } from "../../sandbox/quickjs/worker/compile/script";

const EXPORTS = ["initialState", "reduce", "afterAppend"];

/** Every line keeps its number. Throws if it is no processor. */
export function compile(source: string): string {
  try {
    const module = stripTypes(source, false);
    const { body } = located(() =>
      parse(module, { ecmaVersion: "latest", sourceType: "module", locations: true }),
    );
    const importing = body.find((node) => "source" in node && node.source);
    if (importing)
      throw new CompileError("A processor can import only types", importing.loc?.start.line ?? 1);
    const { code } = transform(module, { transforms: ["imports"], disableESTransforms: true });
    const missing = EXPORTS.filter((name) => !code.includes(`exports.${name} =`));
    if (missing.length === 0) return code;
    throw new Failure("bad_processor", `The processor does not export ${missing.join(" or ")}.`);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const message = `The processor does not parse at line ${error.line}: ${error.message}.`;
    throw new Failure("bad_processor", message);
  }
}

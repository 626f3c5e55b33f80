import { transform } from "sucrase";
import { mendEnums } from "../../../../base/enums";
import { messageOf } from "../../../../base/failure";
import { type CompilerOptions, jsxOptions } from "../../../../workspace/tsconfig";
import { keepingNamespaces } from "./namespaces";
import { CompileError, located } from "./script";

/** Called only for a text with JSX, so that a broken tsconfig.json stops nothing else. */
export type Configure = () => CompilerOptions;

/** What Sucrase puts before the first line, and the directive that it may have pushed aside. */
const ADDED_IMPORTS =
  /^(#!.*\n)?((?:import \{(?:\w+ as _\w+(?:, )?)+\} from "[^"]+";)+)(\s*["']use strict["'];?)?/;

export const mayHaveJsx = (text: string): boolean => /<\/|\/>/.test(text);

export function stripJsx(
  text: string,
  configure: Configure,
  { hasTypes = false, keepUnusedImports = false },
): string {
  let options: CompilerOptions;
  try {
    options = configure();
  } catch (error) {
    throw new CompileError(messageOf(error), text.split("\n").length);
  }
  const strip = (text: string) =>
    transform(text, {
      ...jsxOptions(text, options),
      transforms: hasTypes ? ["typescript", "jsx"] : ["jsx"],
      keepUnusedImports,
      disableESTransforms: true,
    }).code;
  const code = located(() => keepingNamespaces(text, strip));
  return hasTypes ? mendEnums(code) : code;
}

/** For CommonJS, which the imports that JSX needs would turn into an ES module. */
export function requiringRuntime(source: string): string {
  return source.replace(ADDED_IMPORTS, (_, hashbang = "", imports: string, strict = "") => {
    const requires = imports.replace(
      /import (\{.*?\}) from (".*?");/g,
      (_, names: string, from) => `const ${names.replaceAll(" as ", ": ")} = require(${from});`,
    );
    return `${hashbang}${strict};${requires}`;
  });
}

import { type FileTree, parentOf } from "../../file-tree";
import { compileModule } from "./compile/module";
import { CompileError } from "./compile/script";
import { nearestPackage } from "./packages";

/** For `node --check`: reports a file's syntax error, if it has one, without running it. */
export function syntaxErrorIn(tree: FileTree, file: string, text: string): string | undefined {
  try {
    const inEsPackage = nearestPackage(tree, parentOf(file))?.manifest.type === "module";
    compileModule(file, text, inEsPackage);
    return undefined;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return `${file}:${error.line}\nSyntaxError: ${error.message}\n`;
  }
}

import crc32 from "crc-32";
import { type FileTree, parentOf } from "../../file-tree";
import { CODE_FILE } from "../system-calls";
import { builtins } from "./builtins";
import { compileCode } from "./compile/code";
import { compileModule } from "./compile/module";
import { CompileError } from "./compile/script";
import { wrapBundle } from "./engine";
import { asText } from "./guest-error";
import { compilerOptions, contentAt, nearestPackage } from "./packages";

const hashes = new WeakMap<Uint8Array, number>();
/** Each test file is a process of its own, and they import the same modules. */
const compiledFiles = new WeakMap<Uint8Array, { key: string; source: string }>();

/** The scripts that a process can load: its code, workspace files and built-in modules. */
export class Sources {
  /** The name that the guest gave the code. An instance holds that of earlier runs too. */
  codeName: string | undefined;

  constructor(
    private readonly tree: FileTree,
    private readonly code = "",
    private readonly modules: Record<string, string> = {},
  ) {}

  /** As written. Empty if it is gone. */
  text(name: string): string {
    return name === this.codeName ? this.code : new TextDecoder().decode(this.#bytes(name));
  }

  compiled(name: string, kind = "require"): string {
    try {
      if (name.startsWith("/")) return this.#compileFile(name, kind);
      if (!name.endsWith(CODE_FILE))
        return wrapBundle(asText(this.modules[name] ?? builtins.get(name)));
      this.codeName = name;
      return compileCode(this.code);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      // Thrown by the script itself, the error names the file and line as any other does.
      return `${"\n".repeat(error.line - 1)}throw new SyntaxError(${JSON.stringify(error.message)})`;
    }
  }

  /** Covers the file's package.json and tsconfig.json too, which decide how it and its imports are read. */
  version(path: string): number {
    const folder = nearestPackage(this.tree, parentOf(path))?.folder;
    const settings = hash(this.#bytes(`${folder}/package.json`)) ^ this.#optionsHash(path);
    return hash(this.#bytes(path)) * 65_537 + settings;
  }

  #optionsHash(path: string): number {
    try {
      return crc32.str(JSON.stringify(compilerOptions(this.tree, parentOf(path))));
    } catch {
      // The file may not need them.
      return 0;
    }
  }

  #compileFile(path: string, kind: string): string {
    // As in Node, `require` goes by the syntax of a file with no extension, or an unknown one.
    const obeysPackage = kind === "import" || /\.[jt]sx?$/.test(path);
    const type = obeysPackage && nearestPackage(this.tree, parentOf(path))?.manifest.type;
    const bytes = this.#bytes(path) ?? new Uint8Array();
    const isForTests = kind === "test";
    const key = `${type} ${isForTests} ${this.#optionsHash(path)} ${path}`;
    const cached = compiledFiles.get(bytes);
    if (cached?.key === key) return cached.source;
    const configure = () => compilerOptions(this.tree, parentOf(path));
    const source = compileModule(path, this.text(path), type === "module", configure, isForTests);
    compiledFiles.set(bytes, { key, source });
    return source;
  }

  #bytes(path: string): Uint8Array | undefined {
    const content = contentAt(this.tree, path);
    return content instanceof Uint8Array ? content : undefined;
  }
}

/** FNV-1a. */
function hash(bytes?: Uint8Array): number {
  if (!bytes) return 0;
  const known = hashes.get(bytes);
  const value = known ?? bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x1000193), 0x811c9dc5);
  hashes.set(bytes, value);
  return value;
}

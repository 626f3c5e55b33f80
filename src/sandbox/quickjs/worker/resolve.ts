import path from "path-browserify";
import { exports as matchExports, imports as matchImports, type Package } from "resolve.exports";
import { messageOf } from "../../../base/failure";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { aliasesOf, type CompilerOptions } from "../../../workspace/tsconfig";
import { ELSEWHERE } from "../elsewhere";
import type { Handlers, ModuleCalls } from "../system-calls";
import { builtins } from "./builtins";
import { asText, GuestError } from "./guest-error";
import type { MountedTree } from "./mounted-tree";
import { compilerOptions, contentAt, foldersUp, manifestIn, nearestPackage } from "./packages";

const EXTENSIONS = [".js", ".json", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts"];
/** Node keeps these names free for packages. */
const NEEDS_PREFIX = /^(test|sqlite|internal)(\/|$)/;
const PATH = /^(\.\.?(\/|$)|\/)/;
const PACKAGE = /^((?:@[^/]+\/)?[^/]+)(.*)$/s;
const TABLE_PACKAGES = /^(papaparse|xlsx|exceljs|csv(-parser?|-stringify)?|d3-dsv)(\/|$)/;
const SQLITE_PACKAGES = /^(better-sqlite3|sqlite3?|sql\.js|bun:sqlite|@?libsql|@sqlite\.org)(\/|$)/;
const PARQUET_PACKAGES = /^(parquetjs(-lite)?|parquet-wasm|@dsnp\/parquetjs|duckdb|@duckdb)(\/|$)/;
const NATIVE_SQLITE = /\/node_modules\/(better-)?sqlite3\/lib\//;
const USE_SQLITE = 'For SQLite, import { DatabaseSync } from "node:sqlite".';
const MAX_SPECIFIER_LENGTH = 4096;

/** Node's resolution, with what bundlers add: no extension, a folder, `.js` for `.ts`, and tsconfig's paths. */
export function resolver(tree: MountedTree): Handlers<ModuleCalls>["resolve"] {
  const isFile = (file: string) => contentAt(tree, file) instanceof Uint8Array;

  function asFile(file: string): string | undefined {
    const typeScript = [file.replace(/\.([cm]?)js$/, ".$1ts"), file.replace(/\.jsx?$/, ".tsx")];
    return [file, ...EXTENSIONS.map((extension) => file + extension), ...typeScript].find(isFile);
  }

  function asFileOrFolder(target: string): string | undefined {
    const file = target.endsWith("/") ? undefined : asFile(target);
    if (file) return file;
    const main = manifestIn(tree, path.resolve("/", target))?.main;
    const entries = typeof main === "string" ? [main, `${main}/index`, "index"] : ["index"];
    return entries.map((entry) => asFile(path.join(target, entry))).find(Boolean);
  }

  function find(specifier: string, folder: string, require: boolean): string | undefined {
    if (specifier === "fumehood:data") return "node:internal/data";
    // The package itself is a native addon.
    if (specifier === "sharp") return "node:internal/sharp";
    const name = specifier.replace(/^node:/, "");
    if (name !== specifier) return builtins.has(name) ? specifier : undefined;
    if (builtins.has(name) && !NEEDS_PREFIX.test(name)) return `node:${name}`;
    if (specifier.startsWith("file://")) return asFile(fromFileUrl(specifier));
    if (PATH.test(specifier)) {
      const target = path.resolve("/", folder, specifier);
      return asFileOrFolder(/(^|\/)\.{0,2}$/.test(specifier) ? `${target}/` : target);
    }

    let options: CompilerOptions;
    try {
      options = compilerOptions(tree, folder);
    } catch (error) {
      // A package can be found without them.
      const found = inPackages(specifier, folder, require);
      if (found) return found;
      throw new GuestError(`Cannot find module '${specifier}'. ${messageOf(error)}`, {
        code: notFoundCode(require),
      });
    }
    return (
      aliasesOf(specifier, options).map(asFileOrFolder).find(Boolean) ??
      inPackages(specifier, folder, require) ??
      (options.baseUrl && asFileOrFolder(path.join(options.baseUrl, specifier)))
    );
  }

  function inPackages(specifier: string, folder: string, require: boolean): string | undefined {
    const own = nearestPackage(tree, folder);
    if (specifier.startsWith("#")) {
      const target = own && match(matchImports, own.manifest, specifier, require);
      return target && !target.startsWith("#") ? find(target, own.folder, require) : undefined;
    }

    const [, packageName = "", subpath = ""] = PACKAGE.exec(specifier) ?? [];
    const isOwn = own?.manifest.name === packageName && own.manifest.exports;
    const roots = isOwn
      ? [own.folder]
      : foldersUp(folder).map((above) => `${above}/node_modules/${packageName}`);
    for (const root of roots) {
      const manifest = manifestIn(tree, root);
      const exported = manifest && match(matchExports, manifest, `.${subpath}`, require);
      if (exported) return asFile(path.join(root, exported));
      const found = asFileOrFolder(path.normalize(root + subpath));
      if (found) return found;
    }
    return undefined;
  }

  return (given, folder, kind) => {
    const specifier = asText(given).slice(0, MAX_SPECIFIER_LENGTH);
    const found = find(specifier, asText(folder), kind === "require");
    if (found && NATIVE_SQLITE.test(found))
      throw new GuestError(
        `'${specifier}' is a native addon, which cannot run here. ${USE_SQLITE}`,
        {
          code: "ERR_NOT_IN_SANDBOX",
        },
      );
    if (found) return tree.realPath(found);
    const message = `Cannot find module '${specifier}'. ${advice(specifier, asText(folder))}`;
    throw new GuestError(message, { code: notFoundCode(kind === "require") });
  };
}

const notFoundCode = (require: boolean) => `${require ? "" : "ERR_"}MODULE_NOT_FOUND`;

function match(
  matcher: typeof matchImports | typeof matchExports,
  manifest: Package,
  entry: string,
  require: boolean,
) {
  try {
    return matcher(manifest, entry, { require })?.[0];
  } catch (error) {
    const code = entry.startsWith("#") ? "IMPORT_NOT_DEFINED" : "PATH_NOT_EXPORTED";
    throw new GuestError(`${messageOf(error)}.`, { code: `ERR_PACKAGE_${code}` });
  }
}

function fromFileUrl(url: string): string {
  try {
    return decodeURIComponent(new URL(url).pathname);
  } catch (error) {
    throw new GuestError(`${url}: ${messageOf(error)}`, { code: "ERR_INVALID_URL" });
  }
}

function advice(specifier: string, folder: string): string {
  if (PATH.test(specifier)) return `There is no ${path.resolve("/", folder, specifier)}.`;
  if (specifier.startsWith("file:")) return `Files are in ${WORKSPACE_ROOT}.`;
  if (specifier.startsWith("#")) return 'No package.json maps it to a file under "imports".';
  if (SQLITE_PACKAGES.test(specifier)) return USE_SQLITE;
  if (PARQUET_PACKAGES.test(specifier))
    return `For Parquet, import { readTable, loadTable } from "fumehood:data". ${USE_SQLITE}`;
  if (specifier.startsWith("fumehood") || TABLE_PACKAGES.test(specifier))
    return 'For CSV and xlsx, import { readTable, writeTable } from "fumehood:data".';
  if (specifier.startsWith("node:")) return `This sandbox lacks it. ${ELSEWHERE}`;
  return "It is not in node_modules. Install it with npm in the shell, if that is allowed here.";
}

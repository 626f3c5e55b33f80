import { codeOf, messageOf } from "../../base/failure";
import { folderPrefix } from "../../workspace/paths";
import type { ListedFile } from "../../workspace/snapshot";
import { aliasesOf, type CompilerOptions, compilerOptionsIn } from "../../workspace/tsconfig";
import { locate, spellingsOf } from "../addresses";
import { REACT } from "../app";
import type { Entry } from "../messages";
import { isInPackage, PackageFiles, packageName, type Way } from "./packages";
import { buildFailure, type Place, type Sources } from "./sources";

const OF_NODE =
  /^(node:.*|(assert|async_hooks|buffer|child_process|cluster|constants|crypto|dgram|dns|events|fs|http[2s]?|module|net|os|path|perf_hooks|process|querystring|readline|stream|string_decoder|timers|tls|tty|url|util|v8|vm|worker_threads|zlib)(\/.*)?|.*\.node)$/;

/** The built-in package that a CDN's address names, if any. */
export function packageAt(url: string): string | undefined {
  const [, name, rest = ""] =
    /^(?:https?:)?\/\/[^/]+\/(?:npm\/|ajax\/libs\/)?(react|react-dom)([@/?].*)?$/.exec(url) ?? [];
  return name === "react-dom" && rest.includes("/client") ? "react-dom/client" : name;
}

/** A page has one React, whoever imports it. */
export type Resolved = { react: string } | (ListedFile & { search: string });

/** Says where the imports of one page lead. */
export class Resolver {
  readonly packages: PackageFiles;
  readonly #configs = new Map<string, Uint8Array | undefined>();

  constructor(
    private readonly sources: Sources,
    private readonly page: string,
    private readonly report: (entry: Entry) => void,
  ) {
    this.packages = new PackageFiles(sources);
  }

  async resolve(specifier: string, place: Place, way: Way = "import"): Promise<Resolved> {
    const name = packageAt(specifier) ?? specifier;
    if (REACT.includes(name)) return { react: name };

    const quoted = JSON.stringify(specifier);
    const target = locate(specifier.replace(/^@\//, "/src/"), this.page, place.path);
    if (target.type === "web") {
      const advice = "Run npm install for the package, and import it by its name.";
      throw buildFailure(place, `Cannot import ${quoted}: web requests are blocked. ${advice}`);
    }
    const [, bare = "", search = ""] = /^([^?]*)(.*)$/s.exec(specifier) ?? [];
    const isOwn = !isInPackage(place.path);
    const isPath = /^([./]|@\/)/.test(specifier);
    const local = target.type === "file" ? target.paths : [];
    const file =
      (isOwn && !bare.startsWith(".") && (await this.#byConfig(bare, place.path))) ||
      (isOwn && isPath
        ? await this.sources.find(local.flatMap(spellingsOf))
        : await this.packages.resolve(bare, place.path, way));
    if (file) return { ...file, search };

    if (isPath) {
      const advice = isOwn ? " Create it, or correct the path." : "";
      throw buildFailure(place, `Cannot import ${quoted}: ${local[0]} does not exist.${advice}`);
    }
    const isLocal = isOwn && (await this.sources.find(local.slice(0, 1).flatMap(spellingsOf)));
    throw buildFailure(
      place,
      isLocal
        ? `There is no package ${quoted}. For the file, write "./${specifier}".`
        : await this.#whyNot(bare, place.path),
    );
  }

  /** A style sheet's name is first a path, and then a package's. */
  async sheet(reference: string, { path }: Place): Promise<ListedFile | undefined> {
    const target = locate(reference, this.page, path);
    if (target.type !== "file") return undefined;
    const file = await this.sources.find(target.paths);
    if (file || /^[./]/.test(reference)) return file;
    const packed = await this.packages.resolve(reference.replace(/^~/, ""), path, "style");
    return packed?.path.endsWith(".css") ? packed : undefined;
  }

  /** From the tsconfig.json over a file. Its reader cannot wait, so it runs until it lacks no file. */
  async optionsFor(path: string): Promise<CompilerOptions> {
    const lacking = new Set<string>();
    const read = (file: string): Uint8Array | undefined => {
      if (!this.#configs.has(file)) lacking.add(file);
      return this.#configs.get(file);
    };
    let options: CompilerOptions = {};
    try {
      options = compilerOptionsIn(read, `/${folderPrefix(path).slice(0, -1)}`);
    } catch (error) {
      if (codeOf(error) !== "bad_tsconfig") throw error;
      const text = `${messageOf(error).slice(1)} Until then, its options are not used.`;
      if (lacking.size === 0) this.report({ kind: "warning", text });
    }
    for (const file of lacking) {
      const found = await this.sources.find([file.slice(1)]);
      this.#configs.set(file, found && (await this.sources.bytes(found.path)));
    }
    return lacking.size > 0 ? this.optionsFor(path) : options;
  }

  async #byConfig(specifier: string, from: string): Promise<ListedFile | undefined> {
    const options = await this.optionsFor(from);
    const paths = aliasesOf(specifier, options);
    if (options.baseUrl && !(await this.packages.find(packageName(specifier), from)))
      paths.push(`${options.baseUrl}/${specifier}`);
    return this.sources.find(paths.flatMap((path) => spellingsOf(path.replace(/^\/+/, ""))));
  }

  async #whyNot(specifier: string, from: string): Promise<string> {
    const [quoted, name] = [JSON.stringify(specifier), packageName(specifier)];
    if (OF_NODE.test(specifier))
      return `${quoted} needs Node, and a preview is a browser. Run npm install for a package that is made for browsers.`;
    if (!/^(@[\w.-]+\/)?\w[\w.-]*$/.test(name))
      return `Cannot import ${quoted}: nothing has that name.`;
    return (await this.packages.find(name, from))
      ? `The package "${name}" has no ${quoted} for a browser. Its package.json says what it exports.`
      : `The package "${name}" is not installed. Run npm install ${name}.`;
  }
}

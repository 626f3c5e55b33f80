import { codeOf, Failure, messageOf } from "../../base/failure";
import { addressOf, locate, spellingsOf } from "../addresses";
import { type App, moduleName, SOURCE_PREFIX, SUPPORT } from "../app";
import { scriptUrl } from "../data-url";
import type { Assets } from "./assets";
import { compile } from "./compiler";
import { scopeNames } from "./css-module";
import { ALL, fillGap, type Import, type Linked } from "./imports";
import type { Linker } from "./linker";
import { isInPackage } from "./packages";
import { packageAt, type Resolved, type Resolver } from "./resolve";
import { isScript, type Script, type Source } from "./script";
import { buildFailure, lineAt, type Place, type Sources } from "./sources";
import { isMark } from "./tailwind";

const WHOLE = { kind: "static" as const, names: [ALL] };
const NEEDS_COMPILER = /\.(s[ac]ss|less|styl|vue|svelte|astro|mdx)$/i;

/** The scripts of one page, and all that they import. */
export class Modules {
  readonly scripts: Script[] = [];
  /** JSON, which may name more files. */
  readonly importedData: string[] = [];
  /** From the page's own import map. */
  readonly aliases = new Map<string, string>();
  usesReact = false;

  constructor(
    private readonly urls: App["modules"],
    private readonly linker: Linker,
    private readonly resolver: Resolver,
    private readonly sources: Sources,
    private readonly assets: Assets,
    private readonly page: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Compiles a script, and adds what it imports. */
  async link(source: Source): Promise<{ code: string; isModule: boolean }> {
    const mayHaveJsx = source.kind !== "handler" && /x$/i.test(source.name);
    const config = mayHaveJsx ? await this.resolver.optionsFor(source.start.path) : undefined;
    const script = await compile({ ...source, config }, this.signal);
    this.scripts.push(script);
    this.usesReact ||= script.usesReact;
    let [code = ""] = script.parts;
    for (const [index, each] of script.imports.entries())
      code += fillGap(each, await this.#follow(each)) + script.parts[index + 1];
    for (const start of script.importStarts) await this.#addPossible(script, start);
    // The name that errors will give.
    code += `\n//# sourceURL=${SOURCE_PREFIX}${encodeURIComponent(source.start.path)}\n`;
    return { code, isModule: script.isModule };
  }

  /** Gives the name to import it by. */
  async add(path: string, importedAt: Place, search = ""): Promise<string> {
    const form = /^\?(raw|url|inline)$/.test(search) ? search : "";
    const isPackaged = !form && isScript(path) && isInPackage(path);
    const file = isPackaged && (await this.sources.find([path]));
    if (file) return (await this.linker.add(file, WHOLE, importedAt)).name;
    const name = moduleName(path + form);
    if (name in this.urls) return name;
    // Taken first, since imports may lead back here.
    this.urls[name] = "";
    try {
      this.urls[name] = await scriptUrl(await this.#code(path, form, importedAt));
    } catch (error) {
      this.urls[name] = await scriptUrl(`throw new Error(${JSON.stringify(messageOf(error))});`);
      throw error;
    }
    return name;
  }

  /** For React, and all that is not a package's script. */
  async nameFor(resolved: Resolved, place: Place): Promise<string> {
    this.usesReact ||= "react" in resolved;
    return "react" in resolved ? resolved.react : this.add(resolved.path, place, resolved.search);
  }

  async #follow(wanted: Import): Promise<Linked> {
    const { specifier, place, kind } = wanted;
    const resolved = await this.resolver.resolve(this.#alias(specifier), place);
    const isPackaged = "path" in resolved && isInPackage(resolved.path) && !resolved.search;
    if (!isPackaged || !isScript(resolved.path))
      return { name: await this.nameFor(resolved, place) };
    return this.linker.add(resolved, kind === "star" ? { kind, names: [ALL] } : wanted, place);
  }

  #alias(specifier: string): string {
    for (const [from, to] of this.aliases) {
      const matches = from.endsWith("/") ? specifier.startsWith(from) : specifier === from;
      if (!matches) continue;
      const address = URL.parse(to + specifier.slice(from.length), addressOf(this.page));
      // An installed package stands in for its copy on a CDN.
      if (address && locate(address.href, this.page).type === "web" && !packageAt(address.href))
        break;
      return address?.href.replace(addressOf(""), "/") ?? specifier;
    }
    return specifier;
  }

  async #code(path: string, form: string, importedAt: Place): Promise<string> {
    const { sources, assets } = this;
    const start = { path, line: 1 };
    const exporting = (value: string): string => `export default ${JSON.stringify(value)};`;

    if (form === "?raw") return exporting(await sources.text(path));
    if (form === "?url") return exporting(await sources.url(path));
    if (NEEDS_COMPILER.test(path)) {
      const advice = "Use plain CSS, JavaScript, TypeScript or JSX.";
      throw buildFailure(importedAt, `A preview cannot compile ${path}. ${advice}`);
    }
    if (isScript(path)) {
      const text = await sources.text(path);
      return (await this.link({ text, start, name: path, kind: "module" })).code;
    }
    if (/\.json$/i.test(path)) {
      const text = await sources.text(path);
      if (!isInPackage(path)) this.importedData.push(text);
      return jsonModule(text, path);
    }
    if (!/\.css$/i.test(path)) return exporting(await sources.url(path));

    const text = await sources.text(path);
    const refuse = (index: number, problem: string) =>
      buildFailure({ path, line: lineAt(text, index) }, problem);
    const { css: own, names } = /\.module\.css$/i.test(path)
      ? scopeNames(text, path, refuse)
      : { css: text, names: {} };
    const css = await assets.css(own, start, [path]);
    if (form === "?inline" && isMark(css))
      throw buildFailure(importedAt, `${path} uses Tailwind, so import it without ?inline.`);
    if (form === "?inline") return exporting(css);
    return `${SUPPORT}.addStyle(${JSON.stringify(css)}); export default ${JSON.stringify(names)};`;
  }

  /** What a computed `import()` may ask for. A fault in one matters only if it is asked for. */
  async #addPossible({ start: place, strings }: Script, start: string): Promise<void> {
    const pathsOf = (reference: string): string[] => {
      const target = locate(reference, this.page, place.path);
      return target.type === "file" && /^[./]/.test(reference) ? target.paths : [];
    };
    const files = await Promise.all([
      ...pathsOf(start).map((path) => this.sources.startingWith(path)),
      ...(start ? [] : strings).map((text) =>
        this.sources.find(pathsOf(text).flatMap(spellingsOf)),
      ),
    ]);
    const depth = (path = ""): number => path.split("/").length;
    for (const file of files.flat()) {
      if (!file || !(isScript(file.path) || file.path.endsWith(".json"))) continue;
      // As in Vite, a variable stands for a name and not for folders.
      if (start && !pathsOf(start).some((path) => depth(path) === depth(file.path))) continue;
      await this.add(file.path, place).catch((error: unknown) => {
        if (codeOf(error) !== "bad_app") throw error;
      });
    }
  }
}

function jsonModule(text: string, path: string): string {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const message = `Not JSON: ${messageOf(error)}`;
    // Safari never gives the line.
    const line = Number(/line (\d+) column/.exec(message)?.[1]);
    throw line
      ? buildFailure({ path, line }, message)
      : new Failure("bad_app", `${path}: ${message}`);
  }
  const isRecord = typeof value === "object" && !Array.isArray(value);
  const names = Object.keys((isRecord && value) || {}).filter(
    (key) => /^[a-z_$][\w$]*$/i.test(key) && key !== "default",
  );
  return [
    `const data = JSON.parse(${JSON.stringify(text)}); export default data;`,
    ...names
      .slice(0, 1000)
      .map((key) => `const _${key} = data.${key}; export { _${key} as ${key} };`),
  ].join("\n");
}

// Links the packages' code that a page reaches. An ES module stays one. A CommonJS file becomes a
// function in the frame's registry, with a small module in front for those who import it.
import { codeOf, messageOf } from "../../base/failure";
import { pacer } from "../../base/pace";
import { MEGABYTE } from "../../workspace/files";
import type { ListedFile } from "../../workspace/snapshot";
import { type App, moduleName, PACKAGE_PREFIX } from "../app";
import { scriptUrl } from "../data-url";
import { compile } from "./compiler";
import { ALL, type Import } from "./imports";
import { isInPackage } from "./packages";
import { Recent } from "./recent";
import type { Resolved, Resolver } from "./resolve";
import { isScript } from "./script";
import { buildFailure, type Place, type Sources } from "./sources";
import { type Compiled, definition, type Link, modulesOf, type Unit } from "./units";

/** Desktop Chromium gives a frame a process that can be ended. Elsewhere only a check can end a loop. */
const needsLoopChecks = (): boolean =>
  !("csp" in HTMLIFrameElement.prototype) || /Android/.test(navigator.userAgent);

const compiled = new Recent<Compiled>(20 * MEGABYTE);

/** Links what is not a script, or is React. */
type LinkOther = (resolved: Resolved, place: Place) => Promise<string>;

export class Linker {
  readonly #units = new Map<string, Unit>();
  readonly #pace: () => Promise<void>;

  constructor(
    private readonly sources: Sources,
    private readonly resolver: Resolver,
    private readonly linkOther: LinkOther,
    private readonly signal: AbortSignal,
  ) {
    this.#pace = pacer(signal);
  }

  /** Adds a file, and as much of what it imports as these names need. */
  async add(file: ListedFile, { kind, names }: Pick<Import, "kind" | "names">, origin: Place) {
    const known = this.#units.get(file.path);
    const unit = known ?? (await this.#open(file, origin));
    if (!known) await this.#followAll(unit);
    const { isCommonJs } = unit;
    // The app may import what Tailwind's configuration does, and that is not seen here.
    const isWhole = kind === "require" || !isInPackage(file.path);
    if (isCommonJs && kind === "star") unit.isStarred = true;
    else if (isCommonJs && kind !== "require") await this.#want(unit, [ALL, ...names]);
    else if (!isCommonJs) await this.#want(unit, isWhole ? [ALL] : names);
    const name = isCommonJs && kind === "star" ? `${unit.name}?star` : unit.name;
    return { name, isCommonJs, unit } satisfies Link;
  }

  /** Once all imports are known, since they decide what a barrel keeps. */
  async write({ modules, commonJs }: Pick<App, "modules" | "commonJs">): Promise<void> {
    const writing: Promise<unknown>[] = [];
    for (const unit of this.#units.values()) {
      await this.#pace();
      if (unit.isCommonJs) commonJs[unit.name] = definition(unit);
      const { urls } = unit.compiled;
      for (const [name, body] of modulesOf(unit)) {
        const code = `${body}\n//# sourceURL=${PACKAGE_PREFIX}${encodeURI(unit.path)}\n`;
        const last = urls.get(name);
        const url = last?.code === code ? last.url : scriptUrl(code);
        urls.set(name, { code, url });
        writing.push(url.then((url) => Object.assign(modules, { [name]: url })));
      }
    }
    await Promise.all(writing);
  }

  async #open({ path, hash, size }: ListedFile, origin: Place): Promise<Unit> {
    const found = await compiled.get(`${path} ${hash}`, size, async () => {
      const text = size === 0 ? "" : await this.sources.text(path);
      const skipsLoops = isInPackage(path) && !needsLoopChecks();
      const start = { path, line: 1 };
      const source = { text, start, name: path, kind: "package", skipsLoops } as const;
      return { script: await compile(source, this.signal), urls: new Map() };
    });
    const unit: Unit = {
      name: moduleName(path),
      isCommonJs: !found.script.isModule,
      path,
      compiled: found,
      origin,
      wanted: new Set(),
      links: new Map(),
    };
    this.#units.set(path, unit);
    return unit;
  }

  async #followAll(unit: Unit): Promise<void> {
    const { imports, reexports } = unit.compiled.script;
    for (const [index, { specifier, names }] of imports.entries()) {
      const mayWait = reexports && names.length > 0;
      if (!mayWait) await this.#follow(unit, index, names);
      else if (!(await this.resolver.packages.isPure(specifier, unit.path)))
        await this.#follow(unit, index, []);
    }
  }

  async #want(unit: Unit, names: string[]): Promise<void> {
    const fresh = new Set(names.filter((name) => !unit.wanted.has(name)));
    if (fresh.size === 0) return;
    for (const name of fresh) unit.wanted.add(name);
    const { imports, reexports = [] } = unit.compiled.script;
    for (const { name, original, from } of reexports)
      if (fresh.has(ALL) || fresh.has(name)) await this.#follow(unit, from, [original]);
    for (const [index, { kind }] of imports.entries())
      if (kind === "star") await this.#follow(unit, index, [...fresh]);
  }

  async #follow(unit: Unit, index: number, names: string[]): Promise<void> {
    const { specifier, place, kind } = unit.compiled.script.imports[index] as Import;
    await this.#pace();
    const way = kind === "require" ? kind : "import";
    const resolved = await this.resolver.resolve(specifier, place, way).catch((error: unknown) => {
      if (codeOf(error) !== "bad_app") throw error;
      const failure = buildFailure(unit.origin, `This import leads to ${messageOf(error)}`);
      if (kind === "static" || kind === "star") throw failure;
      // Packages ask for much that they can do without, so it fails only if it runs.
      const name = `data:text/javascript,${encodeURIComponent(`throw Error(${JSON.stringify(failure.message)})`)}`;
      unit.links.set(index, { name, problem: failure.message });
    });
    if (!resolved) return;
    const link =
      "path" in resolved && isScript(resolved.path) && !resolved.search
        ? await this.add(resolved, { kind, names }, unit.origin)
        : { name: await this.linkOther(resolved, place) };
    unit.links.set(index, link);
  }
}

// Links the packages' code that a page reaches. An ES module stays one. A CommonJS file becomes a
// function in the frame's registry, with a small module in front for those who import it.
import { codeOf, messageOf } from "../../base/failure";
import { pacer } from "../../base/pace";
import { MEGABYTE } from "../../workspace/files";
import type { ListedFile } from "../../workspace/snapshot";
import { type App, moduleName, PACKAGE_PREFIX, SUPPORT } from "../app";
import { scriptUrl } from "../data-url";
import { compile } from "./compiler";
import { ALL, fillGap, type Import, type Linked } from "./imports";
import { isInPackage } from "./packages";
import { Recent } from "./recent";
import type { Resolved, Resolver } from "./resolve";
import { isScript, type Script } from "./script";
import { buildFailure, type Place, type Sources } from "./sources";

/** Desktop Chromium gives a frame a process that can be ended. Elsewhere only a check can end a loop. */
const needsLoopChecks = (): boolean =>
  !("csp" in HTMLIFrameElement.prototype) || /Android/.test(navigator.userAgent);

interface Compiled {
  script: Script;
  /** As it was last linked. */
  last?: { code: string; url: string };
}

const compiled = new Recent<Compiled>(20 * MEGABYTE);

interface Unit extends Linked {
  path: string;
  compiled: Compiled;
  /** The import in the app that first led here. */
  origin: Place;
  wanted: Set<string>;
  /** By the import's index. One of a barrel's has none until it is needed. */
  links: Map<number, Link>;
  isStarred?: boolean;
}

type Link = Linked & { unit?: Unit; problem?: string };

/** Links what is not a script, or is React. */
type LinkOther = (resolved: Resolved, place: Place) => Promise<string>;

const quote = (value: unknown): string => JSON.stringify(value);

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
    const put = (name: string, unit: Unit, body: string): void => {
      const code = `${body}\n//# sourceURL=${PACKAGE_PREFIX}${encodeURI(unit.path)}\n`;
      const { last } = unit.compiled;
      if (last?.code === code) modules[name] = last.url;
      else {
        const keep = (url: string): void => {
          modules[name] = url;
          unit.compiled.last = { code, url };
        };
        writing.push(scriptUrl(code).then(keep));
      }
    };
    for (const unit of this.#units.values()) {
      await this.#pace();
      if (!unit.isCommonJs) put(unit.name, unit, moduleCode(unit));
      else {
        commonJs[unit.name] = definition(unit);
        if (unit.wanted.size > 0) put(unit.name, unit, front(unit, [...unit.wanted, "default"]));
        if (unit.isStarred) put(`${unit.name}?star`, unit, front(unit, namesOf(unit)));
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
      return { script: await compile(source, this.signal) };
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
      const name = `data:text/javascript,${encodeURIComponent(`throw Error(${quote(failure.message)})`)}`;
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

function moduleCode({ compiled: { script }, links, wanted }: Unit): string {
  const { parts, imports, reexports } = script;
  const linkAt = (index: number): Link => links.get(index) as Link;
  if (!reexports) {
    const gaps = imports.map((each, index) => fillGap(each, linkAt(index)));
    return parts.map((part, index) => part + (gaps[index] ?? "")).join("");
  }
  const kept = imports.flatMap(({ kind }, index) =>
    links.has(index)
      ? `${kind === "star" ? "export * from" : "import"} ${quote(linkAt(index).name)};`
      : [],
  );
  const passed = reexports
    .filter(({ name }) => wanted.has(ALL) || wanted.has(name))
    .map(({ name, original, from }) => {
      const { name: source, isCommonJs } = linkAt(from);
      const whole = original === ALL && !isCommonJs;
      const clause = whole ? `* as ${quote(name)}` : `{ ${quote(original)} as ${quote(name)} }`;
      return `export ${clause} from ${quote(source)};`;
    });
  return [...kept, ...passed].join("\n");
}

function definition({ name, compiled: { script }, links }: Unit): string {
  const leads = script.imports.flatMap(({ kind, specifier }, index) => {
    const { name, problem } = links.get(index) as Link;
    return kind === "require" ? [[specifier, problem ? { problem } : name]] : [];
  });
  const gaps = script.imports.map((each, index) =>
    each.kind === "require" ? "" : fillGap(each, links.get(index) as Link),
  );
  const code = script.parts.map((part, index) => part + (gaps[index] ?? "")).join("");
  return `${SUPPORT}.define(${quote(name)}, ${quote(Object.fromEntries(leads))}, function (exports, require, module) {${code}\n});`;
}

/** The module through which CommonJS is imported. `require` cannot wait, so it loads the ES modules that may be required. */
function front(unit: Unit, names: string[]): string {
  const others = new Map<string, boolean>();
  const reached = new Set([unit]);
  for (const { links, compiled } of reached) {
    for (const [index, link] of links) {
      if (link.problem || compiled.script.imports[index]?.kind !== "require") continue;
      if (link.unit?.isCommonJs) reached.add(link.unit);
      else others.set(link.name, link.unit !== undefined);
    }
  }
  return [
    ...[...others].map(([name, isScript], index) => {
      const value = isScript ? `{ __esModule: true, ...m${index} }` : `m${index}.default`;
      return `import * as m${index} from ${quote(name)}; ${SUPPORT}.provide(${quote(name)}, () => (${value}));`;
    }),
    `const all = ${SUPPORT}.namespaceOf(${quote(unit.name)});`,
    ...[...new Set(names)].map(
      (name, index) =>
        `const e${index} = all${name === ALL ? "" : `[${quote(name)}]`}; export { e${index} as ${quote(name)} };`,
    ),
  ].join("\n");
}

/** The names that a CommonJS file can be seen to export. */
function namesOf(unit: Unit): string[] {
  const reached = new Set([unit]);
  for (const { links, compiled } of reached) {
    const { imports, commonJs } = compiled.script;
    for (const [index, { unit }] of links)
      if (unit && commonJs?.passedOn.includes(imports[index]?.specifier ?? "")) reached.add(unit);
  }
  return [...reached].flatMap(({ compiled }) => compiled.script.commonJs?.names ?? []);
}

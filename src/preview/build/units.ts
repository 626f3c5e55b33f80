// The code that a package's file becomes, once its imports are linked.
import { SUPPORT } from "../app";
import { ALL, fillGap, type Linked, type Reexport } from "./imports";
import type { Script } from "./script";
import type { Place } from "./sources";

/** A module's address is its code, and the browser goes over that again for each of its imports. */
const IMPORTS_PER_MODULE = 20;

export interface Compiled {
  script: Script;
  /** Its modules by name, as they were last linked. */
  urls: Map<string, { code: string; url: Promise<string> }>;
}

export interface Unit extends Linked {
  path: string;
  compiled: Compiled;
  /** The import in the app that first led here. */
  origin: Place;
  wanted: Set<string>;
  /** By the import's index. One of a barrel's has none until it is needed. */
  links: Map<number, Link>;
  isStarred?: boolean;
}

export type Link = Linked & { unit?: Unit; problem?: string };

type Module = [name: string, code: string];

const quote = (value: unknown): string => JSON.stringify(value);

export function modulesOf(unit: Unit): Module[] {
  const { name, wanted, compiled } = unit;
  if (compiled.script.reexports) return barrel(unit, compiled.script.reexports);
  if (!unit.isCommonJs) return [[name, filled(unit)]];
  const modules: Module[] = [];
  if (wanted.size > 0) modules.push([name, front(unit, [...wanted, "default"])]);
  if (unit.isStarred) modules.push([`${name}?star`, front(unit, namesOf(unit))]);
  return modules;
}

function filled({ compiled: { script }, links }: Unit): string {
  const gaps = script.imports.map((each, index) =>
    each.kind === "require" ? "" : fillGap(each, links.get(index) as Link),
  );
  return script.parts.map((part, index) => part + (gaps[index] ?? "")).join("");
}

/** Only the names that are wanted. */
function barrel({ name, compiled, links, wanted }: Unit, reexports: Reexport[]): Module[] {
  const kept = reexports.filter(({ name }) => wanted.has(ALL) || wanted.has(name));
  const bySource = Map.groupBy(kept, ({ from }) => from);
  const { imports } = compiled.script;
  const lines = imports.flatMap(({ kind }, index) => {
    const link = links.get(index);
    if (!link) return [];
    const source = quote(link.name);
    if (kind === "star") return `export * from ${source};`;
    const passed = bySource.get(index)?.map(({ name, original }) => {
      const isWhole = original === ALL && !link.isCommonJs;
      const clause = isWhole ? `* as ${quote(name)}` : `{ ${quote(original)} as ${quote(name)} }`;
      return `export ${clause} from ${source};`;
    });
    return passed?.join("") ?? `import ${source};`;
  });
  // Parts are joined by `export *`, so a name in one would no longer hide the same name from a star.
  if (lines.length <= IMPORTS_PER_MODULE || imports.some(({ kind }) => kind === "star"))
    return [[name, lines.join("\n")]];

  const parts = Map.groupBy(lines, (_, at) => `${name}?${Math.floor(at / IMPORTS_PER_MODULE)}`);
  const whole = [...parts.keys()].map((part) => `export * from ${quote(part)};`);
  const main = kept.find(({ name }) => name === "default");
  if (main) {
    const at = [...links.keys()].filter((index) => index < main.from).length;
    whole.push(
      `export { default } from ${quote(`${name}?${Math.floor(at / IMPORTS_PER_MODULE)}`)};`,
    );
  }
  return [
    [name, whole.join("\n")],
    ...[...parts].map(([part, own]): Module => [part, own.join("\n")]),
  ];
}

export function definition(unit: Unit): string {
  const { name, compiled, links } = unit;
  const leads = compiled.script.imports.flatMap(({ kind, specifier }, index) => {
    const { name, problem } = links.get(index) as Link;
    return kind === "require" ? [[specifier, problem ? { problem } : name]] : [];
  });
  return `${SUPPORT}.define(${quote(name)}, ${quote(Object.fromEntries(leads))}, function (exports, require, module) {${filled(unit)}\n});`;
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

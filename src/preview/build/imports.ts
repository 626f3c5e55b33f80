// What a script takes from other modules, and what it only passes on.
import type {
  AnyNode,
  ExportAllDeclaration,
  ExportNamedDeclaration,
  Identifier,
  ImportDeclaration,
  Literal,
  Program,
} from "acorn";
import { simple as walk } from "acorn-walk";
import type { Place } from "./sources";

/** Among names, it stands for all of them. */
export const ALL = "*";

export interface Import {
  specifier: string;
  place: Place;
  /** "star" is `export *`. A "require" leaves no gap in the code. */
  kind: "static" | "dynamic" | "star" | "require";
  names: string[];
  /** The `name` of `* as name`, which is part of the gap. */
  namespace?: string;
}

/** `from` counts among the script's imports. */
export interface Reexport {
  name: string;
  original: string;
  from: number;
}

export type Declaration = ImportDeclaration | ExportNamedDeclaration | ExportAllDeclaration;

const nameOf = (node: Identifier | Literal): string =>
  node.type === "Identifier" ? node.name : String(node.value);

/** Each name that it takes, and the name that it gives to that. */
export function bindingsOf(node: Declaration): [original: string, name: string][] {
  if (node.type === "ExportAllDeclaration")
    return node.exported ? [[ALL, nameOf(node.exported)]] : [];
  return node.specifiers.map((each) => {
    if (each.type === "ExportSpecifier") return [nameOf(each.local), nameOf(each.exported)];
    if (each.type === "ImportSpecifier") return [nameOf(each.imported), each.local.name];
    return [each.type === "ImportDefaultSpecifier" ? "default" : ALL, each.local.name];
  });
}

/** Undefined unless the module is a barrel, which does nothing but pass names on. */
export function reexportsOf({ body }: Program): Reexport[] | undefined {
  const imported = new Map<string, Omit<Reexport, "name">>();
  const own: [string, string][] = [];
  const reexports: Reexport[] = [];
  let from = 0;
  for (const node of body) {
    if ("directive" in node) continue;
    const isList = node.type === "ExportNamedDeclaration" && !node.declaration;
    if (!isList && node.type !== "ImportDeclaration" && node.type !== "ExportAllDeclaration")
      return undefined;
    for (const [original, name] of bindingsOf(node)) {
      if (node.type === "ImportDeclaration") imported.set(name, { original, from });
      else if (node.source) reexports.push({ name, original, from });
      else own.push([original, name]);
    }
    if (node.source) from++;
  }
  for (const [local, name] of own) {
    const source = imported.get(local);
    if (source) reexports.push({ name, ...source });
  }
  return reexports;
}

/** The members that are read of a namespace, or `ALL` if it is used in any other way. */
export function membersOf(program: Program, namespace: string): string[] {
  const members: string[] = [];
  let uses = 0;
  const isIt = (node: AnyNode): boolean => node.type === "Identifier" && node.name === namespace;
  walk(program, {
    Identifier(node) {
      if (isIt(node)) uses++;
    },
    ExportNamedDeclaration({ specifiers }) {
      uses += specifiers.filter(({ local }) => isIt(local)).length;
    },
    MemberExpression({ object, property, computed }) {
      if (isIt(object) && !computed && property.type === "Identifier") members.push(property.name);
    },
  });
  return uses === members.length ? members : [ALL];
}

/** What an import leads to. CommonJS has no names until it has run, so it exports them as `ALL`. */
export interface Linked {
  name: string;
  isCommonJs?: boolean;
}

/** The code for an import's gap. */
export function fillGap({ kind, namespace }: Import, { name, isCommonJs }: Linked): string {
  const quoted = JSON.stringify(name);
  if (kind === "dynamic") return `${quoted})${isCommonJs ? `.then((m) => m["${ALL}"])` : ""}`;
  if (!namespace) return quoted;
  return `${isCommonJs ? `{ "${ALL}" as ${namespace} }` : `* as ${namespace}`} from ${quoted}`;
}

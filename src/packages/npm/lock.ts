// package-lock.json: which version of each package lies where.
import * as z from "zod";
import { Failure } from "../../base/failure";
import { LOCK_FILE } from "../names";
import { checked, manifestSchema, type Need, needsOf, parseFile } from "./manifest";

const flag = z.boolean().optional();

const entrySchema = manifestSchema.loose().extend({
  resolved: z.string().optional().catch(undefined),
  integrity: z.string().optional(),
  devDependencies: z.record(z.string(), z.string()).optional(),
  ...{ dev: flag, optional: flag, devOptional: flag, peer: flag, inBundle: flag, link: flag },
});

export type Entry = z.output<typeof entrySchema>;

/** By place, such as "node_modules/a/node_modules/b". The project's own place is "". */
export type Lock = Map<string, Entry>;

/** As npm 6 wrote it. */
const oldEntrySchema = z.object({
  version: z.string(),
  resolved: entrySchema.shape.resolved,
  integrity: z.string().optional(),
  ...{ dev: flag, optional: flag, bundled: flag },
  requires: z.record(z.string(), z.string()).optional(),
  dependencies: z.record(z.string(), z.unknown()).optional(),
});

const lockSchema = z.object({
  packages: z.record(z.string(), entrySchema).optional(),
  dependencies: oldEntrySchema.shape.dependencies,
});

const FIRST = ["name", "version", "resolved", "integrity", "bundleDependencies", "dependencies"];

const NAME = String.raw`(?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*`;
const PLACE = new RegExp(`^node_modules/${NAME}(/node_modules/${NAME})*$`);
const WHOLE_NAME = new RegExp(`^${NAME}$`);

export const isName = (name: string): boolean => name.length <= 214 && WHOLE_NAME.test(name);

export function readLock(text: string): Lock {
  const { packages, dependencies } = parseFile(LOCK_FILE, text, lockSchema);
  const lock: Lock = new Map(Object.entries(packages ?? {}));
  if (!packages) addOld(lock, "", dependencies);
  for (const [place, { link }] of lock) {
    if (link || (place && !PLACE.test(place)))
      throw new Failure(
        "bad_dependency",
        `${LOCK_FILE} has ${JSON.stringify(place)}, a folder outside node_modules or a link to one. Workspaces and file dependencies cannot be installed here.`,
      );
  }
  return lock;
}

function addOld(lock: Lock, above: string, entries: Record<string, unknown> = {}): void {
  for (const [name, old] of Object.entries(entries)) {
    const { dependencies, requires, bundled, ...rest } = checked(LOCK_FILE, old, oldEntrySchema);
    const [, alias, version = rest.version] = /^npm:(.+)@(.+)$/.exec(rest.version) ?? [];
    const place = placeIn(above, name);
    lock.set(place, { name: alias, ...rest, version, inBundle: bundled, dependencies: requires });
    addOld(lock, place, dependencies);
  }
}

export function lockFile(lock: Lock): object {
  const { name, version } = lock.get("") ?? {};
  const entries = [...lock].sort(([a], [b]) => a.localeCompare(b, "en"));
  const packages = Object.fromEntries(entries.map(([place, entry]) => [place, inOrder(entry)]));
  return { name, version, lockfileVersion: 3, requires: true, packages };
}

/** npm's order, so that the entries that did not change show no difference. */
function inOrder(fields: object): object {
  const isMap = (value: unknown): value is object =>
    Object(value) === value && !Array.isArray(value);
  const rank = (key: string): number => (FIRST.includes(key) ? FIRST.indexOf(key) : FIRST.length);
  const sorted = Object.entries(fields).sort(
    ([a, first], [b, second]) =>
      Number(isMap(first)) - Number(isMap(second)) || rank(a) - rank(b) || a.localeCompare(b, "en"),
  );
  return Object.fromEntries(
    sorted.map(([key, value]) => [key, isMap(value) ? inOrder(value) : value]),
  );
}

export const placeIn = (above: string, name: string): string =>
  `${above && `${above}/`}node_modules/${name}`;

/** What it is imported as, which for an alias is not its name in the registry. */
export const nameAt = (place: string): string =>
  place.slice(place.lastIndexOf("node_modules/") + "node_modules/".length);

export const placeAbove = (place: string): string =>
  place.slice(0, Math.max(0, place.lastIndexOf("/node_modules/")));

/** A place and those around it, out to the project. */
export const placesUp = (place: string): string[] =>
  place === "" ? [""] : [place, ...placesUp(placeAbove(place))];

export const label = (place: string, { name, version }: Entry): string =>
  place === "" ? "the project" : `${name ?? nameAt(place)}@${version}`;

/** Where Node would find `name` from `place`. */
export const find = (lock: Lock, place: string, name: string): string | undefined =>
  placesUp(place)
    .map((above) => placeIn(above, name))
    .find((each) => lock.has(each));

export const needsAt = (lock: Lock, place: string): Need[] =>
  needsOf(lock.get(place) ?? {}, place === "");

/** Drops what nothing needs, and notes of the rest which kinds of need alone lead to it. */
export function tidy(lock: Lock): void {
  function reached(follows: (need: Need) => boolean): Set<string> {
    const places = new Set([""]);
    for (const place of places)
      for (const need of needsAt(lock, place))
        if (follows(need) && !(need.isPeer && need.isOptional))
          places.add(find(lock, place, need.name) ?? "");
    return places;
  }
  const all = reached(() => true);
  const inUse = reached(({ isDev }) => !isDev);
  const required = reached(({ isOptional }) => !isOptional);
  const both = reached(({ isDev, isOptional }) => !isDev && !isOptional);
  const own = reached(({ isPeer }) => !isPeer);
  const isKept = (place: string): boolean =>
    all.has(place) || (lock.get(place)?.inBundle === true && isKept(placeAbove(place)));

  for (const [place, entry] of lock) {
    if (!isKept(place)) lock.delete(place);
    else if (!entry.inBundle) {
      entry.dev = !inUse.has(place) || undefined;
      entry.optional = !required.has(place) || undefined;
      entry.devOptional = (!both.has(place) && !entry.dev && !entry.optional) || undefined;
      entry.peer = !own.has(place) || undefined;
    }
  }
}

export const strongestHash = ({ integrity = "" }: Entry): string | undefined =>
  ["sha512", "sha384", "sha256", "sha1"]
    .map((kind) => integrity.split(/\s+/).find((hash) => hash.startsWith(`${kind}-`)))
    .find(Boolean);

// The project's own package.json, and the changes that a command makes to it.

import valid from "semver/functions/valid";
import subset from "semver/ranges/subset";
import * as z from "zod";
import { Failure } from "../../base/failure";
import { type Entry, isName, type Lock, nameAt } from "./lock";
import { formatLike, manifestSchema, needsOf, parseFile, SECTIONS, type Section } from "./manifest";
import { fits, isRange, notInRegistry, splitName, wantedBy } from "./specs";

const section = z.record(z.string(), z.string()).optional();

const projectSchema = z.looseObject({
  peerDependencies: section,
  dependencies: section,
  optionalDependencies: section,
  devDependencies: section,
  overrides: z.record(z.string(), z.unknown()).optional(),
});

export class Project {
  readonly #fields: z.output<typeof projectSchema>;
  readonly #original: string;
  /** The names in overrides that are more than a name and a version, with their specs. */
  readonly #pinned: [name: string, spec: string][] = [];

  constructor(private readonly text: string) {
    parseFile("package.json", text, projectSchema);
    // Parsing would put its keys in another order.
    this.#fields = JSON.parse(text);
    this.#original = JSON.stringify(this.#fields);
    if (this.#fields.workspaces)
      throw new Failure(
        "bad_dependency",
        "Workspaces need links between folders, which this sandbox lacks. Install in one package's own folder.",
      );
    for (const [key, value] of Object.entries(this.#fields.overrides ?? {}))
      if (!isName(key) || typeof value !== "string") this.#pin(key, value);
  }

  /** As a lock file has it. */
  get entry(): Entry {
    const { name, version, license, bin, engines, peerDependenciesMeta } = manifestSchema.parse(
      this.#fields,
    );
    const { dependencies, devDependencies, optionalDependencies, peerDependencies } = this.#fields;
    const sections = { dependencies, devDependencies, optionalDependencies, peerDependencies };
    return { name, version, license, ...sections, bin, engines, peerDependenciesMeta };
  }

  /** Those that npm runs as part of an install. */
  get installScripts(): string[] {
    const scripts = Object(this.#fields.scripts);
    return ["preinstall", "install", "postinstall", "prepare"].filter((name) => name in scripts);
  }

  toString(): string {
    const isSame = JSON.stringify(this.#fields) === this.#original;
    return isSame ? this.text : formatLike(this.text, this.#fields);
  }

  specOf(name: string): string | undefined {
    return needsOf(this.entry, true).find((need) => need.name === name)?.spec;
  }

  /** Takes what was typed, such as "react@19", and gives the name. */
  add(typed: string, to?: Section): string {
    const [name, given] = splitName(typed);
    if (!isName(name)) throw notInRegistry(typed);
    const kept = given ? undefined : this.specOf(name);
    // It throws for a spec that is not of the registry.
    wantedBy(name, given);
    const target = to ?? this.#sectionOf(name);
    // A library lists a package both as a peer and for its own tests.
    const isBoth = (each: Section): boolean =>
      [each, target].sort().join() === "devDependencies,peerDependencies";
    this.remove(
      name,
      SECTIONS.filter((each) => each !== target && !isBoth(each)),
    );
    const entries = Object.entries({ ...this.#fields[target], [name]: kept ?? given });
    this.#fields[target] = Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b, "en")));
    return name;
  }

  /** Writes down the version that was found, as npm does. */
  settle(name: string, version: string, isExact: boolean): void {
    const specs = this.#fields[this.#sectionOf(name)] ?? {};
    const { name: real, range } = wantedBy(name, specs[name] ?? "");
    const isNarrower = isRange(range) && !valid(range) && !subset(`^${version}`, range || "*");
    const spec = isExact ? version : isNarrower && range ? range : `^${version}`;
    specs[name] = real === name ? spec : `npm:${real}@${spec}`;
  }

  remove(name: string, from: readonly Section[] = SECTIONS): void {
    for (const each of from) {
      const specs = this.#fields[each];
      if (specs?.[name] === undefined) continue;
      delete specs[name];
      if (Object.keys(specs).length === 0) delete this.#fields[each];
    }
  }

  override(name: string): string | undefined {
    const spec = this.#fields.overrides?.[name];
    if (typeof spec !== "string") return undefined;
    return spec.startsWith("$") ? this.specOf(spec.slice(1)) : spec;
  }

  isPinned(name: string): boolean {
    return this.#pinned.some(([each]) => each === name);
  }

  /** Warns of those that no version in the lock answers, since they were not applied. */
  unmetOverrides(lock: Lock): string[] {
    return this.#pinned.flatMap(([name, spec]) => {
      const copies = [...lock].filter(([place]) => place && nameAt(place) === name);
      const isMet = copies.some(([, entry]) => fits({ name, range: spec }, entry, name));
      if (copies.length === 0 || isMet || !isRange(spec)) return [];
      return `The override of ${name} to ${spec} was not applied. Write it as "${name}": "${spec}", at the top of overrides.`;
    });
  }

  #sectionOf(name: string): Section {
    return SECTIONS.findLast((each) => this.#fields[each]?.[name] !== undefined) ?? "dependencies";
  }

  #pin(key: string, value: unknown): void {
    const inner = Object.entries(typeof value === "object" ? (value ?? {}) : { ".": value });
    for (const [each, spec] of inner)
      if (each === ".") this.#pinned.push([splitName(key)[0], `${spec}`]);
      else this.#pin(each, spec);
  }
}

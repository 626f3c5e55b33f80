// Gives every need a package, changing as little of the lock as it can. As with npm, a package lies
// as near the top as it can without changing what another finds.
import { codeOf, Failure, messageOf } from "../../base/failure";
import { pacer } from "../../base/pace";
import {
  type Entry,
  find,
  type Lock,
  label,
  nameAt,
  needsAt,
  placeAbove,
  placeIn,
  placesUp,
  tidy,
} from "./lock";
import { type Need, needsOf } from "./manifest";
import { fits, pick, type Releases, type Wanted, wantedBy } from "./specs";

const MAX_PACKAGES = 5000;

/** Some cycles of versions can never be laid out, and peers can displace each other for ever. */
const MAX_DEPTH = 12;
const MAX_PASSES = 20;

export interface Rules {
  releases(name: string): Promise<Releases>;
  /** The spec that the project gives a package in place of its dependents'. */
  override(name: string): string | undefined;
  /** It has an override that is too intricate to follow, so any locked version will do. */
  isPinned(name: string): boolean;
  peers: "strict" | "force" | "ignore";
  warn(text: string): void;
  signal: AbortSignal;
}

type Choice = [place: string, entry: Entry];

export class Resolver {
  /** Those that it has put into the lock. */
  readonly #added = new Set<Entry>();
  #changes = 0;

  constructor(
    private readonly lock: Lock,
    private readonly rules: Rules,
  ) {}

  /** The first need that the lock does not meet, in words. Peers are its writer's affair. */
  firstUnmet(): string | undefined {
    for (const [place, entry] of this.lock) {
      const need = this.#unmet(place).find(({ isPeer, isOptional }) => !isPeer && !isOptional);
      if (need) return `${label(place, entry)} needs ${need.name}@${need.spec}`;
    }
    return undefined;
  }

  async resolve(): Promise<void> {
    const pace = pacer(this.rules.signal);
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      tidy(this.lock);
      const before = this.#changes;
      this.#lookAhead("");
      const places = new Set([""]);
      for (const place of places) {
        await pace();
        for (const need of this.#needs(place)) {
          if (!this.#isMet(place, need)) await this.#meet(place, need);
          places.add(find(this.lock, place, need.name) ?? "");
        }
      }
      if (this.#changes === before) return;
    }
    throw new Failure("peer_conflict", `The versions never settle. ${PEER_ADVICE}`);
  }

  #needs(place: string): Need[] {
    const entry = this.lock.get(place);
    const all = entry?.inBundle ? [] : needsAt(this.lock, place);
    return all.filter(({ isPeer }) => !isPeer || this.rules.peers !== "ignore");
  }

  #unmet(place: string): Need[] {
    return this.#needs(place).filter((need) => !this.#isMet(place, need));
  }

  #wanted(place: string, { name, spec }: Need): Wanted {
    return wantedBy(name, (place !== "" && this.rules.override(name)) || spec);
  }

  #accepts(place: string, need: Need, entry: Entry): boolean {
    if (place !== "" && this.rules.isPinned(need.name)) return true;
    return fits(this.#wanted(place, need), entry, need.name);
  }

  #isMet(place: string, need: Need): boolean {
    const found = find(this.lock, place, need.name);
    const entry = found && this.lock.get(found);
    return entry ? this.#accepts(place, need, entry) : need.isPeer && need.isOptional;
  }

  /** Starts the requests that will be needed, so that they run side by side. */
  #lookAhead(place: string): void {
    for (const need of this.#needs(place)) {
      const ask = async (): Promise<unknown> =>
        this.#isMet(place, need) || this.rules.releases(this.#wanted(place, need).name);
      ask().catch(() => {});
    }
  }

  async #meet(place: string, need: Need): Promise<void> {
    const asker = label(place, this.lock.get(place) ?? {});
    // The lock's writer went without it.
    if (need.isOptional && place !== "" && !this.#added.has(this.lock.get(place) ?? {})) return;
    try {
      if (place !== "" && this.rules.isPinned(need.name))
        throw new Failure("bad_dependency", `Only a plain version overrides ${need.name} here.`);
      const wanted = this.#wanted(place, need);
      const releases = await this.rules.releases(wanted.name);
      const entry = pick(releases, [wanted.range]);
      if (!entry) throw noVersion(wanted, releases);
      const choice: Choice | undefined =
        need.isPeer && place !== ""
          ? this.#placePeer(place, need, entry, releases)
          : [this.#highestPlace(place, need.name, entry), entry];
      if (choice) this.#put(...choice);
      else this.#conflict(place, need);
    } catch (error) {
      const code = codeOf(error);
      if (need.isOptional && /^(no_package|no_version|bad_dependency|offline)$/.test(code))
        return this.rules.warn(`${need.name}, which ${asker} can do without, was left out.`);
      if (place === "" || !/^(no_package|no_version|bad_dependency)$/.test(code)) throw error;
      throw new Failure(code, `${asker} needs ${need.name}. ${messageOf(error)}`);
    }
  }

  /** Whatever lies at the lowest place is replaced, since nothing can go below it. */
  #highestPlace(lowest: string, name: string, entry: Entry): string {
    const peers = needsOf(entry, false).filter(({ isPeer }) => isPeer);
    const suits = (level: string): boolean =>
      !this.lock.has(placeIn(level, name)) &&
      this.#objectors(level, name, entry).length === 0 &&
      peers.every((peer) => !find(this.lock, level, peer.name) || this.#isMet(level, peer));
    let level = lowest;
    if (!this.lock.has(placeIn(lowest, name)))
      for (const above of placesUp(lowest).slice(1)) {
        if (!suits(above)) break;
        level = above;
      }
    return placeIn(level, name);
  }

  /** A peer is shared with the package's neighbours, so it cannot lie inside it. */
  #placePeer(place: string, { name }: Need, entry: Entry, releases: Releases): Choice | undefined {
    const [level, found] = [placeAbove(place), find(this.lock, place, name)];
    if (found === undefined) return [this.#highestPlace(level, name, entry), entry];

    const users = this.#users(placeAbove(found), name);
    const forAll = pick(
      releases,
      users.map(([at, need]) => this.#wanted(at, need).range),
    );
    if (forAll && forAll.version !== this.lock.get(found)?.version) return [found, forAll];

    // The others can be given a copy of their own.
    const isFirm = ([at, { isPeer }]: [string, Need]): boolean => isPeer || at === level;
    const isFree = placeAbove(found) !== place && !this.#objectors(level, name, entry).some(isFirm);
    return isFree ? [placeIn(level, name), entry] : undefined;
  }

  /** An error only where this install would bring it about, among the project's own packages. */
  #conflict(place: string, { name, spec }: Need): void {
    const found = find(this.lock, place, name) ?? "";
    const [asker = {}, held = {}] = [this.lock.get(place), this.lock.get(found)];
    const text = `${label(place, asker)} needs ${name}@${spec} beside it, but ${label(found, held)} is needed there.`;
    const isDirect = needsAt(this.lock, "").some((need) => placeIn("", need.name) === place);
    const isNew = this.#added.has(asker) || this.#added.has(held);
    if (this.rules.peers === "strict" && isDirect && isNew)
      throw new Failure("peer_conflict", `${text} ${PEER_ADVICE}`);
    this.rules.warn(text);
  }

  /** The needs that a package would answer if it lay in `level`'s node_modules. */
  #users(level: string, name: string): [string, Need][] {
    const target = placeIn(level, name);
    return [...this.lock].flatMap(([place, entry]): [string, Need][] => {
      const isNamed = [entry.dependencies, entry.peerDependencies, entry.optionalDependencies]
        .concat(entry.devDependencies)
        .some((section) => section?.[name] !== undefined);
      if (!isNamed || !placesUp(place).includes(level)) return [];
      const found = find(this.lock, place, name);
      if (found === undefined || found.length > target.length) return [];
      return this.#needs(place).flatMap((need) => (need.name === name ? [[place, need]] : []));
    });
  }

  #objectors(level: string, name: string, entry: Entry): [string, Need][] {
    if (!find(this.lock, level, name)) return [];
    return this.#users(level, name).filter(
      ([at, need]) =>
        this.#isMet(at, need) &&
        (!this.#accepts(at, need, entry) || (need.isPeer && at === level && at !== "")),
    );
  }

  #put(place: string, { name, ...rest }: Entry): void {
    if (this.lock.size > MAX_PACKAGES || placesUp(place).length > MAX_DEPTH)
      throw new Failure(
        "install_too_large",
        `This needs more than ${MAX_PACKAGES.toLocaleString("en")} packages, or nests them more than ${MAX_DEPTH} deep.`,
      );
    const entry = name === nameAt(place) ? rest : { name, ...rest };
    if (this.lock.has(place))
      for (const each of this.lock.keys())
        if (each.startsWith(`${place}/node_modules/`)) this.lock.delete(each);
    this.lock.set(place, entry);
    this.#added.add(entry);
    this.#changes++;
    this.#lookAhead(place);
  }
}

const PEER_ADVICE = "Choose versions that agree, or use --legacy-peer-deps.";

function noVersion({ name, range }: Wanted, { tags }: Releases): Failure {
  const latest = tags.latest ? ` Its latest is ${tags.latest}.` : "";
  return new Failure("no_version", `No version of ${name} matches ${range || "*"}.${latest}`);
}

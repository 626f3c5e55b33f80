// Which releases of one package to try, in order, and why there is none.
import { codeOf, Failure } from "../../base/failure";
import type { Pin } from "./lock";
import { PYTHON_VERSION } from "./markers";
import { label } from "./names";
import type { Offer, Release, Releases } from "./releases";
import type { Requirement } from "./requirement";
import {
  compareVersions,
  isExact,
  isPreRelease,
  isSameVersion,
  namesPreRelease,
  satisfies,
} from "./versions";

const LISTED_VERSIONS = 5;

export interface Need extends Requirement {
  /** The packages whose choice brought it about, the one that states it first. */
  by: Release[];
}

export interface Preferences {
  /** Each is kept, with its hash, wherever it will do. */
  pins: ReadonlyMap<string, Pin>;
  pre?: boolean;
  /** Any version in the cache comes before the network. */
  cacheFirst?: boolean;
  warn(text: string): void;
}

export const describe = ({ text, by: [parent] }: Need): string =>
  parent ? `${label(parent)} needs ${text}` : `${text} was asked for`;

const inRange = ({ version }: Release, needs: Need[]): boolean =>
  needs.every(({ clauses }) => satisfies(version, clauses));

export const fits = (release: Release, needs: Need[]): boolean =>
  inRange(release, needs) &&
  needs.every(({ hashes }) => !hashes.length || !release.hash || hashes.includes(release.hash));

/**
 * The network is asked only once all before it have been turned down. If the package can never be
 * had, this throws, since an old version of what needs it is seldom what was wanted.
 */
export async function* candidates(
  name: string,
  needs: Need[],
  releases: Releases,
  { pins, pre, cacheFirst, warn }: Preferences,
): AsyncGenerator<Release> {
  const pin = pins.get(name);
  const clauses = needs.flatMap((need) => need.clauses);
  const isPinned = clauses.some(isExact);
  const hasHashes = needs.some(({ hashes }) => hashes.length > 0);
  const tried: string[] = [];
  const isKept = (release: Release): boolean =>
    pin !== undefined && !hasHashes && isSameVersion(release.version, pin.version);

  async function* among(list: (Release | undefined)[]): AsyncGenerator<Release> {
    const all = list.filter((each) => each !== undefined).filter((each) => inRange(each, needs));
    const isEarly = (each: Release): boolean =>
      !pre && !clauses.some(namesPreRelease) && isPreRelease(each.version) && !isKept(each);
    const finals = all.filter((each) => !isEarly(each));
    const ordered = [...all.filter(isKept), ...(finals.length > 0 ? finals : all)];
    for (const each of ordered) {
      if (tried.includes(each.version)) continue;
      const release = each.hash ? each : await releases.wheel(each);
      if (!fits(release, needs) || (isKept(release) && release.hash !== pin?.hash)) continue;
      tried.push(release.version);
      yield release;
    }
  }

  const { catalog, cache } = releases.supply;
  const built = await releases.built(name);
  const isPinOpen = (): boolean =>
    pin !== undefined && !hasHashes && inRange(pin, needs) && !tried.includes(pin.version);
  if (pin) yield* among([await cache.get(pin), catalog.built(pin) && built]);
  if (!isPinOpen()) {
    if (cacheFirst || isPinned) {
      const cached = await releases.cached(name);
      yield* among(cached.filter((each) => catalog.built(each)));
      if (cacheFirst || !built) yield* among(cached);
    }
    if (built?.link) yield* among([built]);
    if (isPinned) yield* among(await releases.cached(name));
  }
  if (isPinned && tried.length > 0) return;

  let offers: Offer[];
  try {
    offers = await releases.offers(name);
  } catch (error) {
    const cached = codeOf(error) === "offline" && !isPinOpen() ? await releases.cached(name) : [];
    if (cached.some((each) => fits(each, needs))) {
      warn(`The index cannot be reached, so ${name} was chosen from the cache.`);
      return yield* among(cached);
    }
    if (tried.length > 0 && /^(no_package|offline)$/.test(codeOf(error))) return;
    throw withCause(error, needs);
  }
  const usable = offers.filter(
    (each) => each.kind === "usable" && (!each.link.isYanked || isPinned || isKept(each)),
  );
  if (isPinOpen()) {
    yield* among(usable.filter(isKept));
    if (pin && isPinOpen())
      throw new Failure(
        "bad_hash",
        `The index has no file of ${label(pin)} with the hash that the lock file gives. To take another, run pip install -U ${name}.`,
      );
  }
  for await (const release of among(usable)) {
    if (release.link?.isYanked) warn(`${label(release)} was yanked by its makers.`);
    const newer = offers.find(
      (each) =>
        !isPreRelease(each.version) &&
        !each.link.isYanked &&
        inRange(each, needs) &&
        compareVersions(each.version, release.version) > 0 &&
        !usable.some(({ version }) => version === each.version),
    );
    if (newer && !catalog.built(release) && tried.length === 1)
      warn(`${label(newer)} has no wheel for this Python, so an older version was taken.`);
    yield release;
  }
  if (tried.length > 0) return;
  // Several needs may only conflict, which another choice further up can mend.
  const alone = needs.find(
    (need) => ![built, ...usable].some((each) => each && fits(each, [need])),
  );
  if (alone) throw withCause(whyNone(alone, offers, built), [alone]);
}

function withCause(error: unknown, needs: Need[]): unknown {
  const need = needs.find(({ by }) => by.length > 0);
  if (!need || !(error instanceof Failure)) return error;
  return new Failure(error.code, `${describe(need)}. ${error.message}`);
}

function whyNone(need: Need, offers: Offer[], built?: Release): Failure {
  const { name, text } = need;
  const matching = offers.filter((each) => inRange(each, [need]));
  const having = (kind: Offer["kind"]): Offer | undefined =>
    matching.find((each) => each.kind === kind && !each.link.isYanked);
  const usable = [built ?? [], offers.filter((each) => each.kind === "usable")].flat();
  const versions = [
    ...new Set(usable.filter(({ link }) => !link?.isYanked).map(({ version }) => version)),
  ].slice(0, LISTED_VERSIONS);
  const instead = versions.length > 0 ? ` These versions can be had: ${versions.join(", ")}.` : "";
  if (need.hashes.length > 0 && usable.some((each) => inRange(each, [need])))
    return new Failure(
      "bad_hash",
      `No wheel of ${text} for this Python has a hash that was given.`,
    );
  const [python, platform] = [having("otherPython"), having("otherPlatform")];
  const why =
    (platform &&
      (platform.link.file.endsWith("-any.whl")
        ? `${text} has wheels only for another Python than ${PYTHON_VERSION}.`
        : `${text} needs compiled code that is not built for the browser.`)) ||
    (having("source") && `${text} has only a source archive, and nothing can be built here.`) ||
    (python &&
      `${label(python)} needs Python ${python.link.requiresPython}, and this is ${PYTHON_VERSION}.`);
  if (why) return new Failure("no_wheel", why + instead);
  if (matching.length > 0)
    return new Failure("no_package", `Each version of ${text} was yanked.${instead}`);
  const what = offers.length > 0 ? `No version of ${name} meets ${text}` : `${name} has no files`;
  return new Failure("no_package", `${what} in the index.${instead}`);
}

// Brings what a lock file names into the cache.
import valid from "semver/functions/valid";
import { codeOf, Failure } from "../../base/failure";
import type { CachedPackage, PackageCache } from "../../storage/packages";
import { MEGABYTE } from "../../workspace/files";
import { type Entry, isName, label, nameAt, strongestHash } from "./lock";
import type { Registry } from "./registry";
import { notInRegistry } from "./specs";
import { unpackTarball } from "./tarball";

const MAX_BYTES = 500 * MEGABYTE;
/** So that empty files cannot fill the memory either. */
const ENTRY_BYTES = 512;

/** Whichever registry it came from, the hash says whether this one has the same. */
const FROM_REGISTRY = /^https?:\/\/.*\/(-|download)\/.*/;

interface Context {
  registry: Registry;
  cache: PackageCache;
  warn(text: string): void;
  /** Throws if the registry must not be asked for it. */
  checkName(name: string): void;
  onFetched(done: number, total: number): void;
}

export function checkSource(place: string, { name, version = "", resolved }: Entry): void {
  if (!isName(name ?? nameAt(place)) || valid(version, { loose: true }) === null)
    throw notInRegistry(`${nameAt(place)}@${version}`);
  if (resolved && !FROM_REGISTRY.test(resolved))
    throw notInRegistry(`${nameAt(place)}, from ${resolved},`);
}

/** Gives each one by its place, but for an optional one that the registry lacks. */
export async function fetchPackages(
  entries: [string, Entry][],
  { registry, cache, warn, checkName, onFetched }: Context,
): Promise<Map<string, CachedPackage>> {
  let bytes = 0;
  function count(more: number): void {
    bytes += more + ENTRY_BYTES;
    if (bytes > MAX_BYTES)
      throw new Failure(
        "install_too_large",
        `These packages take more than ${MAX_BYTES / MEGABYTE} MB, which is the limit. Install fewer, or use --omit=dev.`,
      );
  }

  const hashes = [...new Set(entries.map(([, entry]) => strongestHash(entry) ?? ""))];
  const cached = (await cache.get(hashes)).filter((each) => each !== undefined);
  for (const { size } of cached) count(size);
  const byHash = new Map(cached.map((each) => [each.hash, Promise.resolve(each)]));
  let done = 0;

  async function fetchOne(name: string, version: string, hash: string): Promise<CachedPackage> {
    checkName(name);
    const tarball = await registry.tarball(name, version);
    const unpacked = await unpackTarball({ name, version, hash }, tarball, count);
    await cache.add(unpacked);
    onFetched(++done, hashes.length - cached.length);
    return unpacked;
  }

  const found = new Map<string, CachedPackage>();
  const all = entries.map(async ([place, entry]) => {
    const hash = strongestHash(entry);
    if (!hash) throw new Failure("bad_hash", `${label(place, entry)} has no hash to check it by.`);
    const fetched =
      byHash.get(hash) ?? fetchOne(entry.name ?? nameAt(place), entry.version ?? "", hash);
    byHash.set(hash, fetched);
    try {
      found.set(place, await fetched);
    } catch (error) {
      if (!entry.optional || !/^(no_package|offline)$/.test(codeOf(error))) throw error;
      warn(`${label(place, entry)}, which is optional, was left out.`);
    }
  });
  await Promise.all(all);
  return found;
}

// A cache of packages by hash, which all conversations share. Losing it costs only a download.
import type { Pack } from "../base/platform";

export interface CachedPackage {
  /** Of the file that the registry gave, as "sha512-…". */
  hash: string;
  name: string;
  version: string;
  /** What its package.json says about installing it. */
  manifest: object;
  isNative: boolean;
  size: number;
  pack: Pack;
}

export interface PackageCache {
  get(hashes: readonly string[]): Promise<(CachedPackage | undefined)[]>;
  all(): Promise<CachedPackage[]>;
  add(cached: CachedPackage): Promise<void>;
  clear(): Promise<void>;
}

export function packagesInMemory(): PackageCache {
  const byHash = new Map<string, CachedPackage>();
  return {
    get: async (hashes) => hashes.map((hash) => byHash.get(hash)),
    all: async () => [...byHash.values()],
    add: async (cached) => void byHash.set(cached.hash, cached),
    clear: async () => byHash.clear(),
  };
}

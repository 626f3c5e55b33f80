// Wheels in the cache that npm's packages are in. No name or hash of npm's has a colon.
import type { CachedPackage, PackageCache } from "../../storage/packages";
import type { Wheel } from "./api";
import type { Metadata } from "./metadata";

const NAME = "pip:";
const HASH = "sha256:";

export interface Stored extends Wheel {
  metadata: Metadata;
  size: number;
}

const storedOf = ({ name, version, hash, manifest, size, pack }: CachedPackage): Stored => ({
  name: name.slice(NAME.length),
  version,
  hash: hash.slice(HASH.length),
  metadata: manifest as Metadata,
  size,
  pack,
});

export const wheelOf = ({ name, version, hash, pack }: Wheel): Wheel => ({
  name,
  version,
  hash,
  pack,
});

export class WheelCache {
  constructor(private readonly cache: PackageCache) {}

  /** A lock file could give one package's hash another's name. */
  async get({ name, hash }: Pick<Wheel, "name" | "hash">): Promise<Stored | undefined> {
    const [found] = await this.cache.get([HASH + hash]);
    return found?.name === NAME + name ? storedOf(found) : undefined;
  }

  async all(): Promise<Stored[]> {
    return (await this.cache.all()).filter(({ name }) => name.startsWith(NAME)).map(storedOf);
  }

  add({ name, hash, metadata, ...rest }: Stored): Promise<void> {
    const marked = { name: NAME + name, hash: HASH + hash };
    return this.cache.add({ ...rest, ...marked, manifest: metadata, isNative: false });
  }
}

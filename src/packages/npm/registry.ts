// What npm's registry says and serves.
import * as z from "zod";
import { codeOf, Failure } from "../../base/failure";
import type { CachedPackage, PackageCache } from "../../storage/packages";
import type { Downloads } from "../download";
import type { Entry } from "./lock";
import { manifestSchema, parseFile, programsOf } from "./manifest";
import type { Releases } from "./specs";

/** The short form, which is a tenth of the size. */
const ACCEPT = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8";

const releasesSchema = z.object({
  "dist-tags": z.record(z.string(), z.string()).catch({}),
  // A package can have thousands, so each is checked when it is looked at.
  versions: z.record(z.string(), z.unknown()).default({}),
});

const text = z.string().optional().catch(undefined);

const releaseSchema = manifestSchema.extend({
  bundledDependencies: manifestSchema.shape.bundleDependencies,
  dist: z.object({ integrity: text, shasum: text, tarball: text }).catch({}),
});

export class Registry {
  /** Those whose versions came from the cache, since the registry could not be reached. */
  readonly offline = new Set<string>();
  readonly #releases = new Map<string, Promise<Releases>>();
  readonly #tarballs = new Map<string, string | undefined>();
  #cached?: Promise<CachedPackage[]>;

  constructor(
    private readonly downloads: Downloads,
    private readonly cache: PackageCache,
  ) {}

  releases(name: string): Promise<Releases> {
    const known = this.#releases.get(name) ?? this.#ask(name);
    this.#releases.set(name, known);
    return known;
  }

  /** From this registry, wherever a lock file says that it came from. */
  tarball(name: string, version: string): Promise<Uint8Array<ArrayBuffer>> {
    const { address } = this.downloads;
    const what = `${name}@${version}`;
    const given = this.#tarballs.get(what);
    const usual = `${name}/-/${name.replace(/.*\//, "")}-${version}.tgz`;
    return this.downloads.get(
      given?.startsWith(address) ? given.slice(address.length) : usual,
      what,
    );
  }

  async #ask(name: string): Promise<Releases> {
    let bytes: Uint8Array;
    try {
      bytes = await this.downloads.get(name.replace("/", "%2f"), name, ACCEPT);
    } catch (error) {
      const cached = codeOf(error) === "offline" && (await this.#fromCache(name));
      if (cached) return cached;
      throw error;
    }
    const source = `The answer of ${this.downloads.host} for ${name}`;
    const answer = parseFile(source, new TextDecoder().decode(bytes), releasesSchema);
    const versions = Object.keys(answer.versions);
    if (versions.length === 0) throw new Failure("no_package", `${name} has no published version.`);
    return {
      tags: answer["dist-tags"],
      versions,
      entry: (version) => this.#entry(name, version, answer.versions[version]),
    };
  }

  #entry(name: string, version: string, release: unknown): Entry {
    const { dist, bundledDependencies, ...manifest } = releaseSchema.parse(Object(release));
    this.#tarballs.set(`${name}@${version}`, dist.tarball);
    // The oldest packages have only this.
    const sha1 = dist.shasum?.replace(/../g, (hex) => String.fromCharCode(parseInt(hex, 16)));
    return entryOf(name, version, dist.integrity ?? (sha1 && `sha1-${btoa(sha1)}`), {
      ...manifest,
      bundleDependencies: manifest.bundleDependencies ?? bundledDependencies,
    });
  }

  async #fromCache(name: string): Promise<Releases | undefined> {
    this.#cached ??= this.cache.all();
    const own = (await this.#cached).filter((each) => each.name === name);
    const byVersion = new Map(own.map((each) => [each.version, each]));
    if (own.length === 0) return undefined;
    this.offline.add(name);
    return {
      tags: {},
      versions: [...byVersion.keys()],
      entry(version) {
        const { hash, manifest } = byVersion.get(version) ?? {};
        return entryOf(name, version, hash, manifestSchema.parse(manifest));
      },
    };
  }
}

/** It has no address, so that a project says nothing of where it was installed. */
function entryOf(
  name: string,
  version: string,
  integrity: string | undefined,
  given: Entry,
): Entry {
  const bin = given.bin && programsOf({ ...given, name });
  const { name: _name, version: _version, ...rest } = { ...given, bin: bin || undefined };
  const isSaid = ([, value]: [string, unknown]): boolean =>
    typeof value !== "object" || Object.keys(value ?? {}).length > 0;
  // A registry repeats the optional ones among the others.
  const dependencies = Object.entries(rest.dependencies ?? {}).filter(
    ([each]) => rest.optionalDependencies?.[each] === undefined,
  );
  const fields = Object.entries({ ...rest, dependencies: Object.fromEntries(dependencies) });
  return { name, version, integrity, ...Object.fromEntries(fields.filter(isSaid)) };
}

// Finds a package's releases, and brings one into the cache.
import { codeOf, Failure } from "../../base/failure";
import { MEGABYTE } from "../../workspace/files";
import type { PackageSources } from "../api";
import { withSlash } from "../names";
import { copyOf, unpack } from "../pack";
import type { FetchTask } from "./api";
import type { Build, Catalog } from "./catalog";
import { type FileFacts, factsOf } from "./file-names";
import { type Addresses, checkHash, Hosts, packagesOff, usualIndex } from "./hosts";
import { suitsPython } from "./markers";
import { type Metadata, readMetadata } from "./metadata";
import { label, SITE_PACKAGES } from "./names";
import { ACCEPT, type Link, readPage } from "./simple-index";
import type { Stored, WheelCache } from "./stored";
import { unpackWheel } from "./unpack-wheel";
import { compareVersions } from "./versions";

const MAX_BYTES = 1000 * MEGABYTE;
/** So that empty files cannot fill the memory either. */
const ENTRY_BYTES = 512;

/** One file of one version. Without a link, it is in the cache. */
export interface Release {
  name: string;
  version: string;
  /** An index need not say. */
  hash?: string;
  link?: Link;
}

export type Offer = Release & { link: Link; kind: FileFacts["kind"] | "otherPython" };

export interface Supply extends Addresses {
  catalog: Catalog;
  cache: WheelCache;
  ask?: PackageSources["ask"];
  /** Hears of each file that is fetched, once it has been checked. */
  onFile?(hash: string, file: string, bytes: Uint8Array): void;
}

function once<Value>(made: Map<string, Value>, key: string, make: () => Value): Value {
  const value = made.get(key) ?? make();
  made.set(key, value);
  return value;
}

/** It lasts for one install. */
export class Releases {
  readonly #hosts: Hosts;
  readonly #offers = new Map<string, Promise<Offer[]>>();
  readonly #wheels = new Map<string, Promise<Stored>>();
  readonly #metadata = new Map<string, Promise<Metadata>>();
  #cached?: Promise<Stored[]>;
  #index?: Promise<string>;
  #bytes = 0;

  constructor(
    readonly supply: Supply,
    readonly task: FetchTask,
  ) {
    this.#hosts = new Hosts(supply.ask, task.signal);
  }

  /** Pyodide's build, if it is in the cache or its host may be used. */
  async built(name: string): Promise<Release | undefined> {
    const { catalog, cache, pyodide } = this.supply;
    const build = catalog.named(name);
    if (!build || !pyodide) return build && cache.get(build);
    const link = { file: build.file, url: withSlash(pyodide) + build.file, isYanked: false };
    return { name, version: build.version, hash: build.hash, link };
  }

  /** The newest first. */
  async cached(name: string): Promise<Release[]> {
    this.#cached ??= this.supply.cache.all();
    return (await this.#cached)
      .filter((each) => each.name === name)
      .sort((a, b) => compareVersions(b.version, a.version));
  }

  /** All the index's files: Pyodide's build first, and then the newest and best. */
  offers(name: string): Promise<Offer[]> {
    return once(this.#offers, name, async () => {
      this.#index ??= this.#findIndex();
      const page = `${withSlash(await this.#index)}${name}/`;
      this.task.onProgress(`Looking for ${name}`);
      const links = readPage(await this.#hosts.get(page, name, ACCEPT), page);
      const build = this.supply.catalog.named(name);
      const isBuilt = ({ hash }: Release): number => Number(build && hash === build.hash) || 0;
      return links
        .flatMap((link) => offerOf(name, link, build) ?? [])
        .sort(
          (a, b) =>
            isBuilt(b) - isBuilt(a) || compareVersions(b.version, a.version) || a.rank - b.rank,
        );
    });
  }

  /** Without the wheel, where the index allows. */
  metadata(release: Release): Promise<Metadata> {
    return once(this.#metadata, keyOf(release), async () => {
      const { link, name, hash } = release;
      const { cache, catalog } = this.supply;
      const isApart = link?.metadata && hash && !catalog.built(release);
      if (isApart && !(await cache.get({ name, hash }))) {
        const what = `${link.file}.metadata`;
        const bytes = await this.#hosts
          .get(link.url.replace(/\?|$/, ".metadata$&"), what)
          .catch((error: unknown) => {
            if (!/^(no_package|registry)$/.test(codeOf(error))) throw error;
          });
        if (bytes) {
          await checkHash(bytes, link.metadata?.hash, what);
          return readMetadata(bytes, release);
        }
      }
      return (await this.wheel(release)).metadata;
    });
  }

  wheel(release: Release): Promise<Stored> {
    return once(this.#wheels, keyOf(release), async () => {
      const { name, version, link } = release;
      const { cache, catalog, onFile } = this.supply;
      const { signal, onProgress } = this.task;
      const cached = release.hash && (await cache.get({ name, hash: release.hash }));
      if (cached) return cached;
      if (!link) throw new Failure("offline", `${label(release)} has just left the cache.`);
      onProgress(`Downloading ${label(release)}`);
      const bytes = await this.#hosts.get(link.url, link.file);
      const hash = await checkHash(bytes, release.hash, link.file);
      const unpacking = { catalog, signal, count: (size: number) => this.#count(size) };
      const stored = await unpackWheel({ name, version, hash }, bytes, unpacking);
      await cache.add(stored);
      onFile?.(hash, link.file, bytes);
      return stored;
    });
  }

  #count(bytes: number): void {
    this.#bytes += bytes + ENTRY_BYTES;
    if (this.#bytes > MAX_BYTES)
      throw new Failure(
        "install_too_large",
        `These packages take more than ${MAX_BYTES / MEGABYTE} MB, which is the limit. Install fewer.`,
      );
  }

  async #findIndex(): Promise<string> {
    const { index, pyodide } = this.supply;
    if (index) return index;
    const installer = pyodide && (await this.built("micropip"));
    if (!installer) throw packagesOff();
    const { pack } = await this.wheel(installer);
    const files = unpack(pack instanceof Blob ? await pack.arrayBuffer() : copyOf(pack));
    return usualIndex(files.get(`${SITE_PACKAGES}/micropip/package_index.py`));
  }
}

const keyOf = ({ name, hash, link }: Release): string => `${name} ${hash ?? link?.url}`;

function offerOf(name: string, link: Link, build?: Build): (Offer & { rank: number }) | undefined {
  // Nothing but its hash tells a zip of shared libraries from a source archive.
  if (build?.isLibrary && link.file === build.file)
    return { name, version: build.version, hash: build.hash, link, kind: "usable", rank: 0 };
  const facts = factsOf(link.file, name);
  if (!facts) return undefined;
  const kind = suitsPython(link.requiresPython) ? facts.kind : "otherPython";
  return { ...facts, name, hash: link.hash, link, kind };
}

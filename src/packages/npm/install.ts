// `npm install` and its kin, from the text of a project's files to their new text.
import { Failure } from "../../base/failure";
import type { CachedPackage, PackageCache } from "../../storage/packages";
import type { PackageSources } from "../api";
import { Downloads } from "../download";
import { LOCK_FILE, withSlash } from "../names";
import type { Mount } from "../pack";
import { checkSource, fetchPackages } from "./fetch-packages";
import { mountsOf, toInstall } from "./installed";
import { type Lock, label, lockFile, nameAt, placeIn, readLock, strongestHash, tidy } from "./lock";
import { formatLike, isForOneMachine, needsOf, type Section } from "./manifest";
import { Project } from "./project";
import { Registry } from "./registry";
import { Resolver } from "./resolve";
import type { Releases } from "./specs";

const PROGRESS_MS = 1000;

export interface InstallRequest {
  action: "install" | "ci" | "uninstall" | "update";
  /** As typed, such as "react@19". */
  names: string[];
  manifest: string;
  lock?: string;
  /** The registries that .npmrc names, by scope. The one for all is under "". */
  registries?: Record<string, string>;
  section?: Section;
  exact?: boolean;
  omitDev?: boolean;
  legacyPeers?: boolean;
  force?: boolean;
}

export interface Installation {
  manifest: string;
  lock: string;
  /** By paths from the project's folder. */
  mounts: readonly Mount[];
  /** Those that were asked for, with their versions. */
  added: string[];
  fetched: number;
  warnings: string[];
}

export interface InstallTask {
  signal: AbortSignal;
  onProgress(text: string): void;
}

type Context = InstallTask & { address: string; ask: PackageSources["ask"]; cache: PackageCache };

export async function install(request: InstallRequest, context: Context): Promise<Installation> {
  const ended = new AbortController();
  const signal = AbortSignal.any([context.signal, ended.signal]);
  return new Install(request, { ...context, signal }).run().finally(() => ended.abort());
}

class Install {
  readonly #warnings = new Set<string>();
  readonly #downloads: Downloads;
  readonly #registry: Registry;
  readonly #project: Project;
  readonly #lock: Lock;
  #toldAt = performance.now();

  constructor(
    private readonly request: InstallRequest,
    private readonly context: Context,
  ) {
    this.#downloads = new Downloads(context.address, context.ask, context.signal);
    this.#registry = new Registry(this.#downloads, context.cache);
    this.#project = new Project(request.manifest);
    this.#lock = request.lock === undefined ? new Map() : readLock(request.lock);
  }

  async run(): Promise<Installation> {
    const { request, context } = this;
    const lock = this.#lock;
    // npm 6 wrote no entry for the project, and would not be served by our kind of file.
    const isOld = lock.size > 0 && !lock.has("");
    const essence = () => essenceOf(new Map([...lock].filter(([place]) => place || !isOld)));
    const before = essence();
    if (isOld && request.action !== "ci") await this.#completeOld();
    const added = await this.#resolve();

    const entries = toInstall(lock).filter(([, { dev }]) => !(dev && request.omitDev));
    for (const [place, entry] of entries) checkSource(place, entry);
    await this.#findHashes();
    this.#checkNative(new Map());
    let fetched = 0;
    const packages = await fetchPackages(entries, {
      registry: this.#registry,
      cache: context.cache,
      warn: this.#warn,
      // Any registry may mirror the general one, and the hash tells. A scope's is private.
      checkName: (name) => this.#checkRegistry(name, this.#registryOfScope(name)),
      onFetched: (done, total) => {
        fetched = done;
        this.#tell(`Fetched ${done} of ${total} packages`);
      },
    });
    this.#checkNative(packages);
    this.#noteLimits(added, packages.keys());
    for (const text of this.#project.unmetOverrides(lock)) this.#warn(text);

    const isSame = essence() === before;
    return {
      manifest: this.#project.toString(),
      lock:
        request.lock !== undefined && isSame
          ? request.lock
          : formatLike(request.lock ?? request.manifest, lockFile(lock)),
      mounts: (await mountsOf(lock, context.cache)).mounts,
      added: added.map((name) => `${name}@${lock.get(placeIn("", name))?.version}`),
      fetched,
      warnings: [...this.#warnings],
    };
  }

  /** Gives the names that were asked for. */
  async #resolve(): Promise<string[]> {
    const { action, names, section, exact = false, ...request } = this.request;
    const lock = this.#lock;
    const project = this.#project;
    const added = action === "install" ? names.map((typed) => project.add(typed, section)) : [];
    // As with npm, one that is named moves to the newest version in its range.
    for (const name of added) lock.delete(placeIn("", name));
    if (action === "uninstall") this.#remove(names);
    if (action === "update") this.#unlock(names);

    const own = lock.get("");
    lock.set("", project.entry);
    const resolver = new Resolver(lock, {
      releases: (name) => this.#releases(name),
      override: (name) => project.override(name),
      isPinned: (name) => project.isPinned(name),
      peers: request.legacyPeers ? "ignore" : request.force ? "force" : "strict",
      warn: this.#warn,
      signal: this.context.signal,
    });
    if (action === "ci") {
      const problem = request.lock === undefined ? "there is none" : resolver.firstUnmet();
      if (problem)
        throw new Failure(
          "lock_out_of_date",
          `npm ci needs a ${LOCK_FILE} that agrees with package.json, but ${problem}. Run npm install.`,
        );
      if (own) lock.set("", own);
      else lock.delete("");
      return [];
    }
    await resolver.resolve();
    for (const name of added) {
      const { version } = lock.get(placeIn("", name)) ?? {};
      if (version) project.settle(name, version, exact);
    }
    lock.set("", project.entry);
    tidy(lock);
    return added.filter((name) => lock.has(placeIn("", name)));
  }

  #remove(names: string[]): void {
    for (const name of names) {
      if (this.#project.specOf(name) === undefined)
        this.#warn(`package.json does not name ${name}.`);
      this.#project.remove(name);
    }
  }

  /** Forgets which versions these have. With no names, it forgets all. */
  #unlock(names: string[]): void {
    for (const place of this.#lock.keys())
      if (names.length === 0 || names.includes(nameAt(place))) this.#lock.delete(place);
  }

  #registryOfScope(name: string): string | undefined {
    return name.startsWith("@") ? this.request.registries?.[name.replace(/\/.*/, "")] : undefined;
  }

  /** Asking another registry than the project's could bring a stranger's package of that name. */
  #checkRegistry(name: string, named?: string): void {
    if (named && withSlash(named) !== this.#downloads.address)
      throw new Failure(
        "other_registry",
        `.npmrc takes ${name} from another registry than ${this.#downloads.host}, the one that was chosen here. The user can choose that one, or change the line.`,
      );
  }

  async #releases(name: string): Promise<Releases> {
    this.#checkRegistry(name, this.#registryOfScope(name) ?? this.request.registries?.[""]);
    const releases = await this.#registry.releases(name);
    this.#tell(`Resolved ${this.#lock.size - 1} packages`);
    return releases;
  }

  /** npm 6 left out each package's peers, programs and machines, which a newer file must have. */
  async #completeOld(): Promise<void> {
    const lookups = toInstall(this.#lock).map(async ([place, entry]) => {
      checkSource(place, entry);
      const releases = await this.#releases(entry.name ?? nameAt(place)).catch((error) => {
        if (!entry.optional) throw error;
      });
      if (!releases?.versions.includes(entry.version ?? "")) return;
      const { name: _name, integrity: _integrity, ...rest } = releases.entry(entry.version ?? "");
      Object.assign(entry, { dependencies: undefined }, rest);
    });
    await Promise.all(lookups);
  }

  /** Some versions of npm left them out. */
  async #findHashes(): Promise<void> {
    const lacking = toInstall(this.#lock).filter(([, entry]) => !strongestHash(entry));
    const lookups = lacking.map(async ([place, entry]) => {
      const releases = await this.#releases(entry.name ?? nameAt(place));
      entry.integrity = releases.entry(entry.version ?? "").integrity;
    });
    await Promise.all(lookups);
  }

  #checkNative(packages: Map<string, CachedPackage>): void {
    const native = [...this.#lock]
      .filter(([place, { optional, dev }]) => place && !optional && !(dev && this.request.omitDev))
      .filter(([place, entry]) => isForOneMachine(entry) || packages.get(place)?.isNative)
      .map(([place, entry]) => label(place, entry));
    if (native.length === 0) return;
    const problem = `${native.join(", ")} ${native.length === 1 ? "has" : "have"} a native addon, which cannot run here.`;
    const advice =
      "Choose a package that is plain JavaScript. To use the others all the same, add --force.";
    if (!this.request.force) throw new Failure("native_addon", `${problem} ${advice}`);
    this.#warn(problem);
  }

  #noteLimits(added: string[], installed: Iterable<string>): void {
    const lock = this.#lock;
    for (const place of added.map((name) => placeIn("", name))) {
      const entry = lock.get(place) ?? {};
      const binaries = Object.keys(entry.optionalDependencies ?? {}).filter(
        (name) => lock.get(placeIn("", name))?.cpu,
      );
      if (place === placeIn("", "sharp"))
        this.#warn("sharp is native. The common part of it is built in, and is used instead.");
      else if (binaries.length > 1)
        this.#warn(
          `${label(place, entry)} relies on native code, which cannot run here. An earlier version may be plain JavaScript.`,
        );
    }
    for (const place of installed) {
      const entry = lock.get(place) ?? {};
      if (entry.hasInstallScript)
        this.#warn(`${label(place, entry)} has an install script, which was not run.`);
    }
    for (const name of this.request.names.length === 0 ? this.#project.installScripts : [])
      this.#warn(`The project's ${name} script was not run. To run it, use npm run ${name}.`);
    if (this.#registry.offline.size > 0)
      this.#warn(`${this.#downloads.host} cannot be reached, so versions came from the cache.`);
  }

  readonly #warn = (text: string): void => void this.#warnings.add(text);

  #tell(text: string): void {
    if (performance.now() - this.#toldAt < PROGRESS_MS) return;
    this.#toldAt = performance.now();
    this.context.onProgress(text);
  }
}

/** While this stays the same, the file is left as its writer had it. */
const essenceOf = (lock: Lock): string =>
  JSON.stringify(
    [...lock]
      .map(([place, { version, integrity, ...entry }]) => [
        place,
        version,
        integrity,
        place ? null : needsOf(entry, true),
      ])
      .sort(),
  );

// Pyodide's own list of the packages that its makers build and host.

export interface Build {
  name: string;
  version: string;
  file: string;
  hash: string;
  imports: string[];
  depends: string[];
  /** A zip of shared libraries, and no wheel. */
  isLibrary: boolean;
}

export class Catalog {
  readonly #byName: Map<string, Build>;

  constructor(private readonly builds: readonly Build[]) {
    this.#byName = new Map(builds.map((build) => [build.name, build]));
  }

  named(name: string): Build | undefined {
    return this.#byName.get(name);
  }

  giving(module: string): Build | undefined {
    return this.builds.find(({ imports }) => imports.includes(module));
  }

  /** Pyodide packs even pure wheels again, so a file of the same name is often not its build. */
  built({ name, hash }: { name: string; hash?: string }): Build | undefined {
    const build = this.named(name);
    return build?.hash === hash ? build : undefined;
  }
}

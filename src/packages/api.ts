/** Giving a source is the application's consent to contact it. Only names and versions are sent. */
export interface PackageSources {
  /** A registry's address, or true for the one that npm used where Fumehood was built. */
  npm?: boolean | string;
  /**
   * A simple index's address, as pip's `--index-url`, or true for Pyodide's own host and the usual
   * index. The consent covers the hosts that the index links to.
   */
  python?: boolean | string;
  /** @internal Asked before an install first contacts each host. */
  ask?(registry: string, signal: AbortSignal): Promise<boolean>;
}

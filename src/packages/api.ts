/** Giving a source is the application's consent to contact it. Only names and versions are sent. */
export interface PackageSources {
  /** A registry's address, or true for the one that npm used where Fumehood was built. */
  npm?: boolean | string;
  /** @internal Asked before an install first contacts the registry. */
  ask?(registry: string, signal: AbortSignal): Promise<boolean>;
}

export const LOCK_FILE = "package-lock.json";

/** As with npm, the first that a project has is its lock file, and the other is ignored. */
export const LOCK_FILES = ["npm-shrinkwrap.json", LOCK_FILE];

/** A real npm leaves this behind, so a node_modules that has it is complete as it is. */
export const NPM_MARK = "node_modules/.package-lock.json";

export const isLockFile = (path: string): boolean =>
  LOCK_FILES.some((name) => `/${path}`.endsWith(`/${name}`)) && !path.includes("node_modules/");

export const isRegistryAddress = (text: string): boolean =>
  /^https?:\/\/[^/@?#\s]+(\/[^?#\s]*)?$/i.test(text) && URL.canParse(text);

export const withSlash = (address: string): string => address.replace(/\/*$/, "/");

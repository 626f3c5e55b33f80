export const LOCK_FILE = "package-lock.json";

/** A real npm leaves this behind, so a node_modules that has it is complete as it is. */
export const NPM_MARK = "node_modules/.package-lock.json";

export const isLockFile = (path: string): boolean =>
  `/${path}`.endsWith(`/${LOCK_FILE}`) && !path.includes("node_modules/");

export const isRegistryAddress = (text: string): boolean =>
  /^https?:\/\/[^/@?#\s]+(\/[^?#\s]*)?$/i.test(text) && URL.canParse(text);

export const withSlash = (address: string): string => address.replace(/\/*$/, "/");

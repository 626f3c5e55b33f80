/** The normal form of PEP 503, for a package or an extra. */
export const normalName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

export const SITE_PACKAGES = "lib/python3.14/site-packages";

export const label = ({ name, version }: { name: string; version: string }): string =>
  `${name} ${version}`;

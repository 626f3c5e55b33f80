// Where the app gets packages, and which hosts the user has agreed to. No backup carries either.
import { PREFIX } from "../settings/settings";

export const CHOSEN = { npm: `${PREFIX}npm-registry`, python: `${PREFIX}python-index` };

/** Addresses, with a space between them. Python's are here too. */
const ALLOWED = `${PREFIX}npm-allowed`;

export const originOf = (address: string): string => new URL(address).origin;

export const allowedOrigins = (): string[] =>
  (localStorage.getItem(ALLOWED) ?? "")
    .split(" ")
    .filter((address) => URL.canParse(address))
    .map(originOf);

export const isAllowed = (address: string): boolean => allowedOrigins().includes(originOf(address));

export function setAllowed(address: string, isOn: boolean): void {
  const origins = allowedOrigins().filter((origin) => origin !== originOf(address));
  if (isOn) origins.push(originOf(address));
  localStorage.setItem(ALLOWED, origins.join(" "));
}

// Where wheels come from: Pyodide's host, an index, and the hosts that the index links to.
import { Failure } from "../../base/failure";
import { hashOf } from "../../workspace/objects";
import type { PackageSources } from "../api";
import { Downloads } from "../download";
import { isRegistryAddress } from "../names";

/** Without either address, installing is off. */
export interface Addresses {
  /** The folder of Pyodide's own builds. */
  pyodide?: string;
  /** Left out beside `pyodide`, it is the one that Pyodide's installer uses. */
  index?: string;
}

export const packagesOff = (): Failure =>
  new Failure(
    "packages_off",
    "Installing Python packages is off here. An application turns it on with `packages: { python: true }`.",
  );

/** Each host is asked about once, however much is fetched from it. */
export class Hosts {
  readonly #byOrigin = new Map<string, Downloads>();

  constructor(
    private readonly ask: PackageSources["ask"],
    private readonly signal: AbortSignal,
  ) {}

  get(url: string, what: string, accept?: string): Promise<Uint8Array<ArrayBuffer>> {
    const { origin, pathname, search } = new URL(url);
    const downloads = this.#byOrigin.get(origin) ?? new Downloads(origin, this.ask, this.signal);
    this.#byOrigin.set(origin, downloads);
    return downloads.get(pathname.slice(1) + search, what, accept);
  }
}

/** Gives the hash that the bytes have. Where none is expected, any will do. */
export async function checkHash(
  bytes: Uint8Array<ArrayBuffer>,
  expected: string | undefined,
  what: string,
): Promise<string> {
  const hash = await hashOf(bytes);
  if (expected === undefined || hash === expected) return hash;
  throw new Failure("bad_hash", `${what} does not have the hash that it should: ${expected}.`);
}

/** The project names no index, so the usual one is read from micropip's source. */
export function usualIndex(source: Uint8Array | undefined): string {
  const text = new TextDecoder().decode(source);
  const [, name] = /^DEFAULT_INDEX_URLS\b.*?=\s*\[(\w+)/m.exec(text) ?? [];
  const [, address = ""] = new RegExp(`^${name}\\b.*?=\\s*"(.*?)"`, "m").exec(text) ?? [];
  if (isRegistryAddress(address)) return address;
  throw new Failure("registry", "Pyodide's installer names no index. Give an index's address.");
}

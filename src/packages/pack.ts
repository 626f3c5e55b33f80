// A package's files in one piece: the length of an index, the index as JSON, and then the files.
import type { Pack } from "../base/platform";

type Bytes = Uint8Array<ArrayBuffer>;
export type PackedFiles = Map<string, Bytes>;

/** A package as one project sees it. */
export interface Mount {
  /** In the workspace, such as "app/node_modules/react". */
  path: string;
  /** Of its tarball. */
  hash: string;
  /** The path in the package of each program that it brings. */
  bin: Record<string, string>;
  pack: Pack;
}

export function packParts(files: PackedFiles): Bytes[] {
  const sizes = [...files].map(([path, { length }]) => [path, length]);
  const index = new TextEncoder().encode(JSON.stringify(sizes));
  return [new Uint8Array(Uint32Array.of(index.length).buffer), index, ...files.values()];
}

export function unpack(buffer: ArrayBuffer): PackedFiles {
  let end = Uint32Array.BYTES_PER_ELEMENT;
  const take = (length: number): Bytes => {
    end += length;
    return new Uint8Array(buffer, end - length, length);
  };
  const [indexLength = 0] = new Uint32Array(buffer, 0, 1);
  const sizes: [string, number][] = JSON.parse(new TextDecoder().decode(take(indexLength)));
  return new Map(sizes.map(([path, size]) => [path, take(size)]));
}

/** Node's kind of pack. Text cannot be decoded from shared memory. */
export const copyOf = (shared: SharedArrayBuffer): ArrayBuffer =>
  new Uint8Array(shared).slice().buffer;

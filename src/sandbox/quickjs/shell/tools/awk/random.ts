import { sha256 } from "@noble/hashes/sha2.js";
import { encode } from "../../system/bytes";

/** The same seed gives the same numbers, though not gawk's. */
export class Random {
  #seed = 1;
  #count = 0;

  /** Gives the seed before. */
  seed(seed: number): number {
    const before = this.#seed;
    [this.#seed, this.#count] = [seed, 0];
    return before;
  }

  next(): number {
    const { buffer, byteOffset } = sha256(encode(`${this.#seed} ${this.#count++}`));
    return new DataView(buffer, byteOffset).getUint32(0) / 2 ** 32;
  }
}

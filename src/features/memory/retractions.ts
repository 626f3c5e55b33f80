// What the user deleted or corrected is remembered as hashes of its words, so that consolidation
// can know it again although its text is gone.

import { wordsOf } from "../../keywords/words";
import type { FactRecord, RetractionRecord } from "../../storage/memory-records";

/** A text with this share of a retracted fact's words says it again. */
const SAME_SHARE = 0.75;

export function retractionOf({ text, source }: FactRecord, time: number): RetractionRecord {
  const words = hashesOf(text);
  return { kind: "retraction", id: `not${hashOf(words.join())}`, time, source, words };
}

export function repeats(text: string, { words }: RetractionRecord): boolean {
  const found = new Set(hashesOf(text));
  return words.filter((word) => found.has(word)).length >= words.length * SAME_SHARE;
}

function hashesOf(text: string): number[] {
  // Most facts are about "the user", whether or not they say so.
  const words = wordsOf(text).flatMap((word) => (word[0] === "user" ? [] : word.join("")));
  return (words.length > 0 ? words : [text]).map(hashOf);
}

/** FNV-1a. */
const hashOf = (text: string): number =>
  [...new TextEncoder().encode(text)].reduce(
    (hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0,
    0x811c9dc5,
  );

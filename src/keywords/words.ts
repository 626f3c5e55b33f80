// Turns text into the terms that the keyword index holds, and a query into the words to look for.
import { stemmer } from "stemmer";
import { BASE_FORMS } from "./irregular-words";
import { STOP_WORDS, WEAK_WORDS } from "./stop-words";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** A run of a script that has no spaces (group 1), or a word. */
const RUN = new RegExp(
  String.raw`((?:(?=[\p{L}\p{M}])[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,100}`,
  "gu",
);
const PART_BOUNDARY =
  /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\d)(?=\p{L}{2})|(?<=\p{L}{2})(?=\d)/u;
const ENGLISH_ENDING = /(?<=\p{L})['’](?:s|d|m|ll|re|ve)\b|\b(?:\w{2,6}n|can)['’]t\b/giu;
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
};

const MAX_PHRASE = 500;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

const WEAK_TERMS = new Set(WEAK_WORDS.flatMap(stemsOf));

/** A passage has the word if it has all of these terms. */
export type Word = string[];

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [run, unspaced] of runsOf(text)) {
    // Where a word ends depends on what is around it, so any letter and any pair can be found.
    for (const term of unspaced ? [...run, ...pairsOf(run)] : stemsOf(run)) terms.push(term);
  }
  return terms;
}

/** The distinct words of a query that are not stop words. */
export function wordsOf(query: string): Word[] {
  const words = new Map<string, Word>();
  for (const [run, unspaced] of runsOf(query)) {
    if (!unspaced) {
      for (const stem of stemsOf(run)) words.set(stem, [stem]);
      continue;
    }
    for (const { segment } of segmenter.segment(run)) {
      if (STOP_WORDS.has(segment)) continue;
      const pairs = pairsOf(segment);
      words.set(segment, pairs.length > 0 ? pairs : [segment]);
    }
  }
  return [...words.values()];
}

/** Whether sharing this word suggests that two texts are about the same thing. */
export function isTelling([term = ""]: Word): boolean {
  return !WEAK_TERMS.has(term) && !/^(\d{1,2}|[a-z\p{sc=Hiragana}])$/u.test(term);
}

/** Matches the query word for word, whatever the case and the punctuation between its words. */
export function phraseOf(query: string): RegExp | undefined {
  const start = query.trim().slice(0, MAX_PHRASE);
  if (!start) return undefined;
  const words = start.match(/[\p{L}\p{M}\p{N}]+/gu);
  if (!words) return new RegExp(start.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const phrase = words.join(String.raw`[^\p{L}\p{N}]+`);
  const letter = String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`;
  return new RegExp(`(?<!${letter})${phrase}(?!${letter})`, "iu");
}

/** Tells whether a text has a word that begins with one of the query's, which may be half typed. */
export function startsOf(query: string): ((text: string) => boolean) | undefined {
  const typed = [...runsOf(query)].flatMap(([run, unspaced]) => (unspaced ? [] : plain(run)));
  // The last may be on its way to a longer word, as "the" is to "theory".
  const starts = typed.filter(
    (word, at) => word.length > 1 && (at === typed.length - 1 || !STOP_WORDS.has(word)),
  );
  if (starts.length === 0) return undefined;
  const pattern = new RegExp(String.raw`(?<![\p{L}\p{N}])(?:${starts.join("|")})`, "u");
  return (text) => {
    const words = plain(withoutAccents(text));
    return starts.some((start) => words.includes(start)) && pattern.test(words);
  };
}

function plain(text: string): string {
  return text.toLowerCase().replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function runsOf(text: string): Iterable<RegExpExecArray> {
  return withoutAccents(text).replace(ENGLISH_ENDING, "").matchAll(RUN);
}

function withoutAccents(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[\ufe00-\ufe0f]/g, "")
    .normalize("NFC");
}

/** An identifier such as parseCsv2024 counts whole and by its parts. */
function stemsOf(word: string): string[] {
  const parts = word.split(PART_BOUNDARY);
  return (parts.length > 1 ? [word, ...parts] : parts)
    .map(plain)
    .filter((part) => !STOP_WORDS.has(part))
    .map((part) => stemmer(BASE_FORMS.get(part) ?? part));
}

function pairsOf(run: string): string[] {
  const letters = [...run];
  return letters.slice(1).map((letter, index) => letters[index] + letter);
}

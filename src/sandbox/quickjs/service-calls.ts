export const URL_PARTS = [
  "href",
  "origin",
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
] as const;
export type UrlParts = Record<(typeof URL_PARTS)[number], string>;

export const HASH_NAMES = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"] as const;

export const INTL_KINDS = [
  "Collator",
  "DateTimeFormat",
  "DisplayNames",
  "ListFormat",
  "Locale",
  "NumberFormat",
  "PluralRules",
  "RelativeTimeFormat",
  "Segmenter",
] as const;
export type IntlKind = (typeof INTL_KINDS)[number];

/** JSON has no NaN, -0 or BigInt, so numbers travel as text. */
export type IntlArgument = string | string[] | { number: string };

/** The most text that one `Intl` call takes. */
export const MAX_INTL_TEXT_LENGTH = 4_000_000;
/** The most texts that are ranked at once, and their length together. */
export const MAX_RANKED_TEXTS = 1_000_000;
export const MAX_RANKED_LENGTH = 32_000_000;
/** A list up to this long is not worth ranking before it is sorted. */
export const SHORT_SORT = 200;
export const MAX_RANDOM_BYTES = 65_536;

export const CODEC_FORMATS = ["zlib", "raw", "gzip", "any"] as const;
export const CODEC_PIECE_BYTES = 65_536;

export interface CodecSettings {
  packs: boolean;
  /** "any" reads zlib's or gzip's. */
  format: (typeof CODEC_FORMATS)[number];
  level?: number;
  windowBits?: number;
  memLevel?: number;
  strategy?: number;
}

export interface ZlibCalls {
  /** Gives an id, which lasts as long as the process. */
  openCodec(settings: CodecSettings, dictionary: Uint8Array): number;
  writeCodec(id: number, flush: number, piece: Uint8Array): void;
  /** Empty once all that was written has come out. */
  readCodec(id: number, most: number): Uint8Array<ArrayBuffer>;
  /** How much of the last piece lay past the end of the compressed data. */
  unusedByCodec(id: number): number;
  closeCodec(id: number): void;
  crc32(start: number, bytes: Uint8Array): number;
}

export interface TextCalls {
  encodeText(text: string): Uint8Array<ArrayBuffer>;
  encodingName(label: string): string;
  decodeText(encoding: string, options: TextDecoderOptions, bytes: Uint8Array): string;
  /** How many of the last bytes begin a character without ending it. */
  unfinishedBytes(encoding: string, bytes: Uint8Array): number;
  toBase64(bytes: Uint8Array): string;
  /** As lenient as `Buffer.from`. */
  fromBase64(text: string): Uint8Array<ArrayBuffer>;
  atob(text: string): string;
  btoa(text: string): string;
}

export interface UrlCalls {
  parseUrl(input: string, base: string | null): UrlParts | undefined;
  changeUrl(href: string, part: keyof UrlParts, value: string): UrlParts;
  parseQuery(query: string): [string, string][];
}

export interface CryptoCalls {
  digest(algorithm: string, hmacKeyHex: string | null, data: Uint8Array): Uint8Array<ArrayBuffer>;
  randomBytes(count: number): Uint8Array<ArrayBuffer>;
}

/** A `recipe` is the JSON of `[kind, locales, options]`, so the guest holds no handle. */
export interface IntlCalls {
  intl(recipe: string, method: string, args: IntlArgument[]): unknown;
  /** How many texts come before each, as 32-bit integers. A `direction` of -1 reverses the order. */
  rank(recipe: string, texts: string[], direction: number): Uint8Array<ArrayBuffer>;
  /** Where each segment starts, and whether it is a word. */
  segment(recipe: string, text: string): { starts: number[]; words: boolean[] };
  intlList(name: string, argument: string | string[]): string[];
  changeCase(text: string, locales: string[], upper: boolean): string;
}

/** A time zone's offsets are fetched for this long at once, which is about a year. */
export const ZONE_BLOCK_MS = 2 ** 35;

/** From `start` on, the clocks are `offset` milliseconds ahead of UTC. */
export type Span = { start: number; offset: number };

/** A `zone` of null is the browser's. */
export interface ZoneCalls {
  zoneSpans(zone: string | null, block: number): Span[];
  /** Such as "Central European Summer Time". */
  zoneTitle(zone: string | null, time: number): string;
  /** With `isWall`, the text is a local time that was read as UTC. */
  parseDate(zone: string | null, text: string): { time: string; isWall: boolean };
}

/** What QuickJS lacks and the browser has. Each takes and gives plain data. */
export interface ServiceCalls
  extends TextCalls,
    UrlCalls,
    CryptoCalls,
    IntlCalls,
    ZoneCalls,
    ZlibCalls {
  /** Milliseconds since 1970, with a fraction. */
  now(): number;
}

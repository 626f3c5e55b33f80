// Generators that damage valid input, since input made from nothing is refused at its first byte.
import fc from "fast-check";

const { FUZZ_SEED = "1", FUZZ_TIMES = "1" } = process.env;

/** For a sweep, which tries every case only in a longer search. */
export const stride = Number(FUZZ_TIMES) > 1 ? 1 : 3;

const parameters = (runs) => ({ seed: Number(FUZZ_SEED), numRuns: runs * Number(FUZZ_TIMES) });

/** For a fuzzer's test, which takes as long as FUZZ_TIMES asks. */
export const patience = { timeout: 120_000 * Number(FUZZ_TIMES) };

/** Takes what `fc.asyncProperty` does, after the usual number of runs. */
export const holds = (runs, ...property) =>
  fc.assert(fc.asyncProperty(...property), parameters(runs));

/** For a test that takes all of its input at once. */
export const samples = (count, arbitrary) => fc.sample(arbitrary, parameters(count));

/** The signs of a mistake in our own code, where a named error should be. */
export const CRASH =
  /Cannot (read|convert|set|destructure)|is not (a function|iterable)|call stack|Invalid (\w+ length|time)/;

const place = fc.noBias(fc.nat());

export const nested = (levels) => JSON.parse(`${"[".repeat(levels)}${"]".repeat(levels)}`);

export const oddText = fc.constantFrom(
  ...["", " ", "\n", "\0", "\ud83d", "\udc00", "😀", "e\u0301", "\ufeff", "\u2028", "</script>"],
  ...["__proto__", "constructor", "toString", "$&", "..", "/", "\\", "0", "-1", "null", "{", "{}"],
);

export const oddValue = fc.oneof(
  oddText,
  fc.constantFrom(null, true, false, 0, -1, 1, 2, 0.5, 2 ** 32, 2 ** 53, 1e308, [], {}, [null]),
  fc.constantFrom({ toString: 1 }, { length: 1e9 }, JSON.parse('{"__proto__":{"a":1}}')),
  fc.constantFrom(nested(600), { a: nested(600) }, "x".repeat(3000)),
  fc.jsonValue({ maxDepth: 1 }),
);

/** Paths, most of which are nearly good. */
export const oddPath = fc
  .array(
    fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom("a", "b", "a.txt", "/", "/", "./") },
      fc.constantFrom("c:/", "/workspace/", "../", "node_modules/", "\u0344".repeat(600)),
      oddText,
    ),
    { minLength: 1, maxLength: 4 },
  )
  .map((parts) => parts.join(""));

/** Each slot of a JSON value, down to a depth past which only the odd values go. */
function slotsOf(holder, depth = 0) {
  if (typeof holder !== "object" || holder === null || depth > 10) return [];
  return Object.keys(holder).flatMap((key) => [
    { holder, key },
    ...slotsOf(holder[key], depth + 1),
  ]);
}

const copy = (value) => JSON.parse(JSON.stringify(value));

const JSON_EDITS = {
  replace: ({ holder, key }, value) => (holder[key] = value),
  remove: ({ holder, key }) => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]),
  /** A value that is right elsewhere gets past a schema. */
  borrow: ({ holder, key }, _, other) => (holder[key] = other),
  repeat: ({ holder, key }, _, other) => Array.isArray(holder) && holder.splice(key, 0, other),
  nudge({ holder, key }, value) {
    if (typeof holder[key] === "number") holder[key] += typeof value === "number" ? value : 1;
    if (typeof holder[key] === "string" && typeof value === "string") holder[key] += value;
  },
};

export const jsonEdits = fc.array(
  fc.record({
    kind: fc.constantFrom(...Object.keys(JSON_EDITS)),
    at: place,
    from: place,
    value: oddValue,
  }),
  { minLength: 1, maxLength: 4 },
);

/** A copy of `json`, with `jsonEdits` applied. */
export function damaged(json, edits) {
  const result = copy(json);
  for (const { kind, at, from, value } of edits) {
    const slots = slotsOf(result);
    if (slots.length === 0) break;
    const slot = slots[at % slots.length];
    const alike = slots.filter(({ holder, key }) =>
      Array.isArray(slot.holder) ? holder === slot.holder : key === slot.key,
    );
    const other = alike[from % alike.length];
    JSON_EDITS[kind](slot, copy(value), copy(other.holder[other.key]));
  }
  return result;
}

/** Cuts pieces out of a text, and puts `tokens` in. */
export const damagedText = (texts, tokens) =>
  fc
    .tuple(
      texts,
      fc.array(fc.tuple(place, fc.nat(8), fc.oneof(fc.constantFrom(...tokens), oddText)), {
        minLength: 1,
        maxLength: 3,
      }),
    )
    .map(([text, edits]) =>
      edits.reduce((rest, [at, length, token]) => {
        const start = at % (rest.length + 1);
        return rest.slice(0, start) + token + rest.slice(start + length);
      }, text),
    );

export const byteEdits = fc.array(
  fc.tuple(fc.oneof(place, fc.nat(600)), fc.constantFrom(0, 1, 0x37, 0x7f, 0x80, 0xff, "cut")),
  { minLength: 1, maxLength: 4 },
);

/** A copy of `bytes`, with `byteEdits` applied. */
export const damagedBytes = (bytes, edits) =>
  edits.reduce(
    (rest, [at, value]) =>
      value === "cut" ? rest.slice(0, 1 + (at % rest.length)) : rest.with(at % rest.length, value),
    new Uint8Array(bytes),
  );

export const xmlEdits = fc.array(
  fc.tuple(
    place,
    fc.constantFrom("", "0", "-1", "1e999", "99999999999", "../x", "__proto__", "constructor"),
  ),
  { minLength: 1, maxLength: 6 },
);

/** Replaces the values of attributes, so that the text is still XML. */
export function damagedXml(xml, edits) {
  const parts = xml.split(/(?<==")([^"]*)(?=")/);
  const count = (parts.length - 1) / 2;
  for (const [at, value] of count > 0 ? edits : []) parts[2 * (at % count) + 1] = value;
  return parts.join("");
}

export const cuts = fc.array(place, { maxLength: 30 });

/** Text or bytes, in the pieces that `cuts` make of it. */
export function pieces(whole, places) {
  const ends = [...places.map((at) => at % (whole.length + 1)).sort((a, b) => a - b), whole.length];
  return ends.map((end, index) => whole.slice(ends[index - 1] ?? 0, end));
}

// Browsers have it, and Node 20 does not.
Promise.withResolvers ??= () => {
  const ends = {};
  const promise = new Promise((resolve, reject) => Object.assign(ends, { resolve, reject }));
  return { promise, ...ends };
};

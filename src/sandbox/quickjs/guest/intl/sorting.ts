// Sorting 100,000 items calls the code's function 1.6 million times, which is slow in QuickJS however
// quick `localeCompare` is. So this guesses the order, from the text that the function compares for
// each item, and has the function check each pair of neighbours. Only one stable order passes that.
import { MAX_RANKED_LENGTH, MAX_RANKED_TEXTS, SHORT_SORT } from "../../service-calls";
import type { Originals } from "../originals";
import { type Comparer, watcher } from "./collation";

declare function require(name: "node:internal/originals"): Originals;

type Compare = (a: unknown, b: unknown) => number;
type Keys = { comparer: Comparer; texts: string[] };

const { sort } = require("node:internal/originals");
const TRIALS = 8;
const STOP = Symbol("The text is known");

/** `level` is how many of the function's comparisons of text are ties for all these items. */
export function sortLong(items: unknown[], compare: Compare, level = 0): unknown[] {
  const outer = watcher.see;
  let sorted: unknown[] | undefined;
  try {
    const isWorthIt = items.length > SHORT_SORT && (level > 0 || comparesTexts(items, compare));
    const keys = isWorthIt && readKeys(items, compare, level);
    if (keys) sorted = sortByKeys(items, compare, keys, level);
  } finally {
    watcher.see = outer;
  }
  if (!sorted) return sort.call(items, compare);
  for (let index = 0; index < sorted.length; index++) items[index] = sorted[index];
  return items;
}

/** Places of items that are spread over the list. The first is not among them. */
const trialPlaces = ({ length }: unknown[]): number[] =>
  Array.from({ length: TRIALS }, (_, trial) => Math.floor(((trial + 1) * (length - 1)) / TRIALS));

function comparesTexts(items: unknown[], compare: Compare): boolean {
  if (items.length > MAX_RANKED_TEXTS || items.includes(undefined)) return false;
  let seen = false;
  watcher.see = () => {
    seen = true;
    return undefined;
  };
  for (const place of trialPlaces(items)) compare(items[0], items[place]);
  return seen;
}

/** Compares each item with itself. The function is cut short, so that it does not act on the tie. */
function readKeys(items: unknown[], compare: Compare, level: number): Keys | undefined {
  const texts: string[] = [];
  let comparer: Comparer | undefined;
  let [skipped, length] = [0, 0];
  watcher.see = (used, text) => {
    if (skipped++ < level) return 0;
    comparer ??= used;
    if (comparer === used) texts.push(text);
    length += text.length;
    throw STOP;
  };
  for (let index = 0; index < items.length; index++) {
    skipped = 0;
    try {
      compare(items[index], items[index]);
    } catch {}
    if (texts.length !== index + 1 || length > MAX_RANKED_LENGTH) return undefined;
  }
  return comparer && { comparer, texts };
}

/** 1 if the function puts the texts in rising order, and -1 if in falling order. */
function directionOf(items: unknown[], compare: Compare, { comparer, texts }: Keys): number {
  watcher.see = undefined;
  const agreement = trialPlaces(items).map(
    (place) =>
      Math.sign(compare(items[0], items[place])) * comparer.compare(texts[0], texts[place]),
  );
  return agreement.includes(-1) ? -1 : 1;
}

function sortByKeys(items: unknown[], compare: Compare, keys: Keys, level: number) {
  const { comparer, texts } = keys;
  const direction = directionOf(items, compare, keys);
  const ranks = comparer.rank(texts, direction);
  const { length } = items;
  // Items that tie start at their rank, in their old order.
  const ties = new Int32Array(length);
  const order = new Int32Array(length);
  for (let index = 0; index < length; index++) {
    const rank = ranks[index] as number;
    order[rank + (ties[rank] as number)] = index;
    ties[rank] = (ties[rank] as number) + 1;
  }

  let [earlier, later, expected] = ["", "", 0];
  watcher.see = (used, a, b) => {
    if (used !== comparer) return undefined;
    if (a === earlier && b === later) return expected;
    return a === later && b === earlier ? 0 - expected : undefined;
  };
  function check(first: number, second: number, relation: number): number {
    earlier = texts[first] as string;
    later = texts[second] as string;
    expected = relation;
    return compare(items[first], items[second]);
  }

  const sorted: unknown[] = [];
  for (let start = 0, previous = -1; start < length; ) {
    const end = start + (ties[start] as number);
    if (end - start > 1) orderTies(start, end);
    const first = order[start] as number;
    if (previous >= 0 && !(check(previous, first, -direction) < 0)) {
      // Something else comes before the text. The ranks still speed up an ordinary sort.
      comparer.learn(texts, ranks, direction);
      return undefined;
    }
    while (start < end) {
      previous = order[start++] as number;
      sorted.push(items[previous]);
    }
  }
  return sorted;

  /** The function may go on to something else where the texts tie. */
  function orderTies(start: number, end: number): void {
    let next = start + 1;
    while (next < end && isInOrder(order[next - 1] as number, order[next] as number)) next++;
    if (next === end) return;
    const byItem = (a: unknown, b: unknown) => compare(items[a as number], items[b as number]);
    order.set(sortLong([...order.subarray(start, end)], byItem, level + 1) as number[], start);
  }

  // Asked as Node asks it, for the sake of functions that never give 0.
  function isInOrder(first: number, second: number): boolean {
    return !(check(second, first, 0) < 0);
  }
}

// Sorting 100,000 items calls the code's function 1.6 million times, which is slow in QuickJS however
// quick `localeCompare` is. So this guesses the order, from the text that the function compares for
// each item, and has the function check each pair of neighbours. Only one stable order passes that.
import { MAX_RANKED_LENGTH, MAX_RANKED_TEXTS, SHORT_SORT } from "../../service-calls";
import type { Originals } from "../originals";
import { type Comparer, watcher } from "./collation";

declare function require(name: "node:internal/originals"): Originals;

type Compare = (a: unknown, b: unknown) => number;
type ByPlace = (first: number, second: number) => number;
type Pair = { first: number; second: number; order: number };
type Keys = { comparer: Comparer; texts: string[] };

const { sort } = require("node:internal/originals");
const TRIALS = 32;
const MAX_GROUPS = 2000;
const STOP = Symbol("The text is known");

/** `level` is how many of the function's comparisons of text are ties for all these items. */
export function sortLong(items: unknown[], compare: Compare, level = 0): unknown[] {
  const outer = watcher.see;
  let order: number[] | undefined;
  try {
    order = guessOrder(items, compare, level);
  } finally {
    watcher.see = outer;
  }
  if (!order) return sort.call(items, compare);
  const unsorted = [...items];
  for (let index = 0; index < order.length; index++)
    items[index] = unsorted[order[index] as number];
  return items;
}

/** Looks all over the list for two items for which the function compares different texts. */
function findPair(items: unknown[], compare: Compare, level: number): Pair | undefined {
  let calls = 0;
  let isFound = false;
  watcher.see = (_, a, b) => {
    if (calls++ === level) isFound = a !== b;
    return undefined;
  };
  for (let trial = 1; trial <= TRIALS; trial++) {
    const place = Math.floor((trial * (items.length - 1)) / TRIALS);
    calls = 0;
    const order = compare(items[place >> 1], items[place]);
    if (isFound) return { first: place >> 1, second: place, order };
  }
}

/** Compares each item with itself. The function is cut short, so that it does not act on the tie. */
function readKeys(items: unknown[], compare: Compare, level: number): Keys | undefined {
  const texts: string[] = [];
  let comparer: Comparer | undefined;
  let [calls, length] = [0, 0];
  watcher.see = (used, text) => {
    if (calls++ < level) return 0;
    comparer ??= used;
    if (comparer === used) texts.push(text);
    length += text.length;
    throw STOP;
  };
  for (let index = 0; index < items.length; index++) {
    calls = 0;
    try {
      compare(items[index], items[index]);
    } catch {}
    if (texts.length !== index + 1 || length > MAX_RANKED_LENGTH) return undefined;
  }
  return comparer && { comparer, texts };
}

/** The places of the items in their right order, unless no guess was right. */
function guessOrder(items: unknown[], compare: Compare, level: number): number[] | undefined {
  if (items.length <= SHORT_SORT || items.length > MAX_RANKED_TEXTS) return undefined;
  const pair = !items.includes(undefined) && findPair(items, compare, level);
  const keys = pair && readKeys(items, compare, level);
  if (!keys) return undefined;
  const { comparer, texts } = keys;
  watcher.see = undefined;
  const direction =
    pair.order * comparer.compare(texts[pair.first], texts[pair.second]) < 0 ? -1 : 1;
  const ranks = comparer.rank(texts, direction);

  // What is known of the two items that are being compared.
  let [left, right, gap, answers] = ["", "", 0, 0];
  watcher.see = (used, a, b) => {
    const way = a === left && b === right ? direction : a === right && b === left ? -direction : 0;
    if (way === 0 || used !== comparer) return undefined;
    answers++;
    return gap < 0 ? -way : gap > 0 ? way : 0;
  };
  function byPlace(first: number, second: number): number {
    left = texts[first] as string;
    right = texts[second] as string;
    gap = (ranks[first] as number) - (ranks[second] as number);
    return compare(items[first], items[second]);
  }
  function byRest(first: number, second: number): number {
    const before = answers;
    const order = byPlace(first, second);
    return answers === before ? order : 0;
  }

  let order = orderByRank(ranks);
  if (isSorted(order, byPlace)) return order;
  // Something else may come before the text, or after it.
  order = regroup(order, byRest);
  const areApart = (a: number, b: number) => ranks[a] !== ranks[b] || byRest(a, b) !== 0;
  order = sortRuns(
    order,
    areApart,
    (run) => sortLong(run, byPlace as Compare, level + 1) as number[],
  );
  if (isSorted(order, byPlace)) return order;
  // The ranks still speed up an ordinary sort.
  comparer.learn(texts, ranks, direction);
}

/** Items that tie start at their rank, in their old order. */
function orderByRank(ranks: Int32Array): number[] {
  const order = new Int32Array(ranks.length);
  const taken = new Int32Array(ranks.length);
  for (let place = 0; place < ranks.length; place++) {
    const rank = ranks[place] as number;
    order[rank + (taken[rank] as number)++] = place;
  }
  return [...order];
}

/** Asks as Node does, the later item first, for the sake of functions that never give 0. */
function isSorted(order: number[], compare: ByPlace): boolean {
  for (let index = 1; index < order.length; index++) {
    const before = order[index - 1] as number;
    const after = order[index] as number;
    if (before < after ? compare(after, before) < 0 : !(compare(before, after) < 0)) return false;
  }
  return true;
}

/** A stable sort that is quick when most items tie. Otherwise it gives up, and changes nothing. */
function regroup(order: number[], compare: ByPlace): number[] {
  const groups: number[][] = [];
  for (const place of order) {
    let low = 0;
    let high = groups.length;
    let own: number[] | undefined;
    while (low < high && !own) {
      const middle = (low + high) >> 1;
      const group = groups[middle] as number[];
      const side = compare(place, group[0] as number);
      if (side < 0) high = middle;
      else if (side > 0) low = middle + 1;
      else own = group;
    }
    if (own) own.push(place);
    else if (groups.length < MAX_GROUPS) groups.splice(low, 0, [place]);
    else return order;
  }
  return groups.flat();
}

function sortRuns(
  order: number[],
  areApart: (first: number, second: number) => boolean,
  sortRun: (run: number[]) => number[],
): number[] {
  for (let start = 0, end = 1; end <= order.length; end++) {
    if (end < order.length && !areApart(order[start] as number, order[end] as number)) continue;
    if (end - start > 1)
      for (const place of sortRun(order.slice(start, end))) order[start++] = place;
    start = end;
  }
  return order;
}

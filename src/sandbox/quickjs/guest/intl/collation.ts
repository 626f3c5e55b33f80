import { MAX_RANKED_LENGTH, MAX_RANKED_TEXTS } from "../../service-calls";
import { service } from "../service";

export interface Comparer {
  compare(a: unknown, b: unknown): number;
  /** Each text's place in the order, rising or falling. Equal texts share one. */
  rank(texts: string[], direction: number): Int32Array;
  /** Makes comparing these texts quick, given their ranks. */
  learn(texts: string[], ranks: Int32Array, direction: number): void;
}

/** Through this, `sorting.ts` sees comparisons, and answers one by giving a number. */
export const watcher: { see?(comparer: Comparer, a: string, b: string): number | undefined } = {};

const MIN_CALLS_BEFORE_RANKING = 32;

const comparers = new Map<string, Comparer>();

export function comparerFor(recipe: string): Comparer {
  const comparer = comparers.get(recipe) ?? createComparer(recipe);
  comparers.set(recipe, comparer);
  return comparer;
}

/**
 * A sort compares each text many times, and a system call for each pair would take most of a minute
 * for 100,000 texts. So once enough calls were made, the worker ranks all the texts met so far, and
 * those are then compared here. The number of calls stays in line with the number of texts.
 */
function createComparer(recipe: string): Comparer {
  /** Undefined for a text that was met since the last ranking. */
  const known = new Map<string, number | undefined>();
  let totalLength = 0;
  let callsLeft = MIN_CALLS_BEFORE_RANKING;

  function forget(): void {
    known.clear();
    totalLength = 0;
    callsLeft = MIN_CALLS_BEFORE_RANKING;
  }

  function meet(text: string): void {
    if (known.has(text)) return;
    if (known.size === MAX_RANKED_TEXTS || totalLength + text.length > MAX_RANKED_LENGTH) forget();
    // A sort never waits, so the texts need not outlive this task.
    if (known.size === 0) queueMicrotask(forget);
    known.set(text, undefined);
    totalLength += text.length;
  }

  const comparer: Comparer = {
    rank: (texts, direction) => new Int32Array(service("rank", recipe, texts, direction).buffer),

    learn(texts, ranks, direction) {
      forget();
      queueMicrotask(forget);
      for (let index = 0; index < texts.length; index++) {
        const text = texts[index] as string;
        known.set(text, direction * (ranks[index] as number));
        totalLength += text.length;
      }
      callsLeft = Math.max(MIN_CALLS_BEFORE_RANKING, texts.length >> 1);
    },

    compare(first, second) {
      const a = typeof first === "string" ? first : `${first}`;
      const b = typeof second === "string" ? second : `${second}`;
      const answer = watcher.see?.(comparer, a, b);
      if (answer !== undefined) return answer;
      if (a === b) return 0;
      const rankA = known.get(a);
      const rankB = known.get(b);
      if (rankA !== undefined && rankB !== undefined)
        return rankA < rankB ? -1 : rankA > rankB ? 1 : 0;
      const order = service("intl", recipe, "compare", [a, b]) as number;
      meet(a);
      meet(b);
      if (--callsLeft === 0) {
        const texts = [...known.keys()];
        comparer.learn(texts, comparer.rank(texts, 1), 1);
      }
      return order;
    },
  };
  return comparer;
}

import { MAX_INTL_TEXT_LENGTH, MAX_RANKED_TEXTS } from "../../service-calls";
import { service } from "../service";

type Compare = (a: unknown, b: unknown) => number;

const MIN_CALLS_BEFORE_RANKING = 32;

const comparers = new Map<string, Compare>();

export function comparerFor(recipe: string): Compare {
  const compare = comparers.get(recipe) ?? createComparer(recipe);
  comparers.set(recipe, compare);
  return compare;
}

/**
 * A sort compares each text many times, and a system call for each pair would take most of a minute
 * for 100,000 texts. So once enough calls were made, the worker ranks all the texts met so far, and
 * those are then compared here. The number of calls stays in line with the number of texts.
 */
function createComparer(recipe: string): Compare {
  /** Undefined for a text that was met since the last ranking. */
  const ranks = new Map<string, number | undefined>();
  let totalLength = 0;
  let callsLeft = MIN_CALLS_BEFORE_RANKING;

  function forget(): void {
    ranks.clear();
    totalLength = 0;
    callsLeft = MIN_CALLS_BEFORE_RANKING;
  }

  function meet(text: string): void {
    if (ranks.has(text)) return;
    if (ranks.size === MAX_RANKED_TEXTS || totalLength + text.length > MAX_INTL_TEXT_LENGTH)
      forget();
    // A sort never waits, so the texts need not outlive this task.
    if (ranks.size === 0) queueMicrotask(forget);
    ranks.set(text, undefined);
    totalLength += text.length;
  }

  function rankAll(): void {
    const texts = [...ranks.keys()];
    const places = service("rank", recipe, texts);
    for (let index = 0; index < texts.length; index++)
      ranks.set(texts[index] as string, places[index]);
    callsLeft = Math.max(MIN_CALLS_BEFORE_RANKING, texts.length >> 1);
  }

  return (first, second) => {
    const a = `${first}`;
    const b = `${second}`;
    const rankA = ranks.get(a);
    const rankB = ranks.get(b);
    if (rankA !== undefined && rankB !== undefined) return Math.sign(rankA - rankB);
    const order = service("intl", recipe, "compare", [a, b]) as number;
    meet(a);
    meet(b);
    if (--callsLeft === 0) rankAll();
    return order;
  };
}

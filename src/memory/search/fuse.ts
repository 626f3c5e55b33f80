import type { Match } from "./keyword-index";

/** The best keyword match is worth this much cosine. */
const KEYWORD_WEIGHT = 0.3;
/** With no word in common, a passage is a hit from this cosine, and close from the next. */
const RELATED = 0.25;
const CLOSE = 0.35;

export interface Hit {
  id: string;
  /** Relevant enough to be offered unasked, when the query is the user's whole message. */
  close: boolean;
}

/** Ranks by a weighted sum of the two scores, best first. */
export function fuse(
  matches: ReadonlyMap<string, Match>,
  cosines: ReadonlyMap<string, number>,
  filter: (id: string) => boolean,
): Hit[] {
  const matched = [...matches].filter(([id]) => filter(id));
  const best = matched.reduce((best, [, { score }]) => Math.max(best, score), 0);
  const ranked = matched.map(([id, { score, telling }]) => {
    const share = score / best;
    // A passage that has no vector is not to lose for that. Its words are the best guess at it.
    const cosine = cosines.get(id);
    const fused = KEYWORD_WEIGHT * share + (cosine ?? 0.5 * share);
    return { id, close: telling || (cosine ?? 0) >= CLOSE, score: fused };
  });
  for (const [id, cosine] of cosines) {
    if (cosine >= RELATED && !matches.has(id) && filter(id)) {
      ranked.push({ id, close: cosine >= CLOSE, score: cosine });
    }
  }
  return ranked.sort((a, b) => b.score - a.score).map(({ id, close }) => ({ id, close }));
}

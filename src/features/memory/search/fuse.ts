// Joins the two rankings. docs/search.md says how the numbers were chosen.
import type { Match } from "../../../keywords/keyword-index";

/** The best keyword match is worth this much cosine. */
const KEYWORD_WEIGHT = 0.2;
/** Stands in for a cosine that is not known, so that a passage with no vector can compete. */
const TYPICAL_COSINE = 0.4;
/** What a hit loses for being like a better one. The first places are filled from the candidates. */
const VARIETY = { weight: 0.5, places: 20, candidates: 100 };

export interface Scored {
  id: string;
  close: boolean;
  score: number;
}

/** Ranks by a weighted sum of the two scores, best first. */
export function fuse(
  matches: ReadonlyMap<string, Match>,
  cosines: ReadonlyMap<string, number>,
  filter: (id: string) => boolean,
): Scored[] {
  // The more passages there are, the nearer the nearest is by chance.
  const magnitude = Math.log10(Math.max(cosines.size, 1));
  const related = 0.2 + 0.03 * magnitude;
  const close = 0.2 + 0.05 * magnitude;

  const matched = [...matches].filter(([id]) => filter(id));
  const best = matched.reduce((best, [, { score }]) => Math.max(best, score), 0);
  const hits = matched.map(([id, { score, telling }]) => {
    const share = score / best;
    const cosine = cosines.get(id);
    return {
      id,
      close: telling || (cosine ?? 0) >= close,
      score: KEYWORD_WEIGHT * share + (cosine ?? TYPICAL_COSINE * share),
    };
  });
  for (const [id, cosine] of cosines) {
    if (cosine >= related && !matches.has(id) && filter(id)) {
      hits.push({ id, close: cosine >= close, score: cosine });
    }
  }
  return hits.sort((a, b) => b.score - a.score);
}

/** Maximal marginal relevance: ten ways of saying one thing do not fill the first ten places. */
export function vary(
  hits: Scored[],
  cosineOf: (a: string, b: string) => number | undefined,
): Scored[] {
  const left = hits.slice(0, VARIETY.candidates).map((hit) => ({ hit, worth: hit.score }));
  const placed: Scored[] = [];
  while (placed.length < VARIETY.places) {
    const next = left.shift()?.hit;
    if (!next) break;
    placed.push(next);
    for (const other of left) {
      const likeness = cosineOf(next.id, other.hit.id) ?? TYPICAL_COSINE;
      other.worth = Math.min(other.worth, other.hit.score - VARIETY.weight * likeness);
    }
    left.sort((a, b) => b.worth - a.worth);
  }
  return [...placed, ...left.map(({ hit }) => hit), ...hits.slice(VARIETY.candidates)];
}

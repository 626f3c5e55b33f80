/**
 * Runs every contestant once a round, after one round to warm up, and gives each one's median and
 * range. Each round starts one place later, so that noise and order fall on all alike.
 */
export async function race(contestants, rounds) {
  const entries = Object.entries(contestants).map(([key, run]) => ({ key, run, samples: [] }));
  for (const { run } of entries) await run();
  for (let round = 0; round < rounds; round++) {
    for (const place of entries.keys()) {
      const { run, samples } = entries[(round + place) % entries.length];
      samples.push(await run());
    }
  }
  return Object.fromEntries(entries.map(({ key, samples }) => [key, summarise(samples)]));
}

export function summarise(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return {
    value: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2,
    range: [sorted[0], sorted.at(-1)],
  };
}

/** Files of 1 kB that are all different, 20 to a folder unless `flat`. */
export function makeFiles({ count, flat }) {
  const folder = (n) => (flat ? "" : `part-${Math.floor(n / 20)}/`);
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `${folder(n)}file-${n}.txt`,
      crypto.randomUUID().repeat(28),
    ]),
  );
}

/** The mean of a few in a row, since the page's clock is coarse. */
export async function timed(work, times = 5) {
  const began = performance.now();
  for (let done = 0; done < times; done++) await work();
  return (performance.now() - began) / times;
}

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

/** Gives the function that ends the watch, with the longest that a timer had to wait for the page. */
export function watchStalls() {
  let [longest, last] = [0, performance.now()];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 1);
  return async () => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    clearInterval(timer);
    return longest;
  };
}

const TICK_MS = 5;

/** Gives the function that ends the watch, with the longest time between two ticks of a timer. */
export function watchPauses() {
  let [ticked, longest] = [performance.now(), 0];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - ticked);
    ticked = performance.now();
  }, TICK_MS);
  return () => {
    clearInterval(timer);
    return longest;
  };
}

// Narrows the worker's globals. This isolates nothing: it keeps work within its run and its limits.

/** Each would run code that no limit counts, or keep the frame busy. */
const REMOVED = ["Worker", "postMessage", "importScripts", "BroadcastChannel"];

type Timer = (task: () => void, ms?: number) => number;

/** Gives a function that cancels every timer. */
export function narrowScope(): () => void {
  for (let holder: object | null = self; holder; holder = Object.getPrototypeOf(holder))
    for (const name of REMOVED) Reflect.deleteProperty(holder, name);

  // Timers are numbered in order, and share their numbers.
  const [start, clear] = [setTimeout.bind(self) as Timer, clearTimeout.bind(self)];
  let cleared = 0;
  return () => {
    for (const last = start(() => {}); cleared <= last; cleared++) clear(cleared);
  };
}

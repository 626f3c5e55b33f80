// A short diagram can ask for endless work, such as a plan of a million years. Where the frame shares
// the page's thread nothing outside can end that, so the built-ins that such loops call keep the time.

const LIMIT_MS = 5000;
const CALLS_PER_CHECK = 200;

const WATCHED: [owner: object, name: string][] = [
  [Array.prototype, "push"],
  [Date.prototype, "getFullYear"],
  [Date.prototype, "getTime"],
  [Document.prototype, "createElementNS"],
];

let [deadline, calls, isLate] = [Infinity, 0, false];

for (const [owner, name] of WATCHED) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: unknown, ...given: unknown[]) {
    if (++calls % CALLS_PER_CHECK === 0) isLate = performance.now() > deadline;
    if (isLate) throw new Error("It took too long.");
    return Reflect.apply(original, this, given);
  });
}

export async function inTime<Result>(work: () => Promise<Result>): Promise<Result> {
  deadline = performance.now() + LIMIT_MS;
  try {
    return await work();
  } finally {
    [deadline, isLate] = [Infinity, false];
  }
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { askForEach } from "./reading";

/** A stream with messages at these positions, whose answers take `delays` ticks in turn. */
function streamOf(positions: number[], delays = [0]) {
  const asked = { inAll: 0, now: 0, atOnce: 0 };
  async function next(after: number) {
    asked.atOnce = Math.max(asked.atOnce, ++asked.now);
    for (let ticks = delays[asked.inAll++ % delays.length] ?? 0; ticks >= 0; ticks--) await null;
    asked.now--;
    const position = positions.find((each) => each > after);
    return position === undefined ? undefined : { subject: "", position, data: new Uint8Array() };
  }
  return { next, asked };
}

test("it finds each message once and in order, with few requests and at most 32 at once", () => {
  const gaps = fc.array(fc.constantFrom(1, 1, 1, 2, 7, 1000), { maxLength: 300, size: "max" });
  const delays = fc.array(fc.nat(20), { minLength: 1 });
  const property = fc.asyncProperty(
    ...([gaps, delays, fc.nat(50), fc.nat(60_000)] as const),
    async (gaps, delays, after, until) => {
      let last = 0;
      const positions = gaps.map((gap) => (last += gap));
      const { next, asked } = streamOf(positions, delays);
      const found = (await askForEach(next, after, until)).map(({ position }) => position);
      expect(found).toEqual(positions.filter((each) => each > after && each <= until));
      expect(asked.atOnce).toBeLessThanOrEqual(32);
      expect(asked.inAll).toBeLessThanOrEqual(2 * found.length + 1);
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ["fill the stream", 0, 300],
  ["begin a long stream", 0, 1_000_000],
  ["end a long stream", 999_700, 1_000_000],
])("300 messages that %s take few round trips", async (_, before, until) => {
  const { next } = streamOf(Array.from({ length: 300 }, (_, at) => before + at + 1));
  let trip: Promise<void> | undefined;
  let trips = 0;
  async function slowly(after: number) {
    trip ??= new Promise((resolve) => setTimeout(resolve)).then(() => {
      trips++;
      trip = undefined;
    });
    await trip;
    return next(after);
  }
  expect(await askForEach(slowly, 0, until)).toHaveLength(300);
  expect(trips).toBeLessThan(40);
});

test("a request that fails rejects it", async () => {
  const { next } = streamOf([1, 2, 3, 4]);
  const failing = (after: number) => (after === 3 ? Promise.reject(new Error("No")) : next(after));
  await expect(askForEach(failing, 0, 4)).rejects.toThrow("No");
});

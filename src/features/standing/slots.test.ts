import { expect, test } from "vitest";
import { slotsOf } from "./slots";

const schedule = (cron: string, timeZone?: string) =>
  slotsOf({ kind: "schedule", name: "Digest", cron, timeZone, prompt: "Go" });

async function slotsAfter(start: string, cron: string): Promise<string[]> {
  const next = await schedule(cron, "America/New_York");
  let time = Date.parse(start);
  return [1, 2, 3].map(() => {
    time = next(time);
    return new Date(time).toISOString().slice(5, 16);
  });
}

test("a time that daylight saving skips or repeats comes once that day", async () => {
  expect(await slotsAfter("2027-03-13T00:00Z", "30 2 * * *")).toEqual([
    "03-13T07:30",
    "03-14T07:00",
    "03-15T06:30",
  ]);
  expect(await slotsAfter("2027-11-06T00:00Z", "30 1 * * *")).toEqual([
    "11-06T05:30",
    "11-07T05:30",
    "11-08T06:30",
  ]);
});

test("a clock that stands within the repeated hour does not go back to its slot", async () => {
  for (const start of ["05:30:00.250", "05:45", "06:10", "06:45"])
    expect((await slotsAfter(`2027-11-07T${start}Z`, "30 1 * * *"))[0]).toBe("11-08T06:30");
  const next = await schedule("*/15 * * * *", "America/New_York");
  for (let time = Date.parse("2027-11-07T05:00:01Z"), step = 0; step < 30; step++, time += 300_000)
    expect(next(time)).toBeGreaterThan(time);
});

test.each([
  ["every day", undefined, /five fields/],
  ["* * * * * *", undefined, /five fields/],
  ["61 * * * *", undefined, /"Digest" cannot use "61 \* \* \* \*".*61/],
  ["0 0 30 2 *", undefined, /never comes/],
  ["0 9 * * *", "Mars/Olympus", /time zone.*Mars/],
])("%s in %s is refused", (cron, timeZone, message) =>
  expect(schedule(cron, timeZone)).rejects.toThrow(message),
);

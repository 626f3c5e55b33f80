import { expect, test } from "vitest";
import { dayOf } from "./day";

test("days turn at local midnight", () => {
  const now = new Date(2026, 2, 1, 0, 30);
  const days = [new Date(2026, 2, 1), new Date(2026, 1, 28), new Date(2026, 1, 27, 23, 59)];
  expect(days.map((day) => dayOf(day.getTime(), now))).toEqual([
    "Today",
    "Yesterday",
    expect.stringMatching(/27.*2026|2026.*27/),
  ]);
});

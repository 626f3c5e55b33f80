import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { countDown } from "./countdown";

/** What the page's clock gains while its timers stand still. */
let slept = 0;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  slept = 0;
  vi.spyOn(performance, "now").mockImplementation(() => Date.now() + slept);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("it ends on time, and once", () => {
  const expire = vi.fn();
  countDown(30_000, expire);
  vi.advanceTimersByTime(29_999);
  expect(expire).not.toHaveBeenCalled();
  vi.advanceTimersByTime(60_000);
  expect(expire).toHaveBeenCalledOnce();
});

test("cancelling gives what is left, and a sleep takes a tenth at most", () => {
  const expire = vi.fn();
  const [awake, asleep] = [countDown(30_000, expire), countDown(30_000, expire)];
  vi.advanceTimersByTime(4000);
  expect(awake()).toBe(26_000);
  slept = 3_600_000;
  expect(asleep()).toBe(24_000);
  vi.advanceTimersByTime(60_000);
  expect(expire).not.toHaveBeenCalled();
});

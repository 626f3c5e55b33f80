import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Clock } from "./clock";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("time under nested pauses does not count", () => {
  const clock = new Clock();
  const onExpiry = vi.fn();
  clock.start(100, onExpiry);
  vi.advanceTimersByTime(60);
  const [first, second] = [clock.pause(), clock.pause()];
  first();
  first();
  vi.advanceTimersByTime(1000);
  second();
  vi.advanceTimersByTime(39);
  expect(onExpiry).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(onExpiry).toHaveBeenCalledOnce();
});

test("ending a pause does not revive a stopped countdown", () => {
  const clock = new Clock();
  const onExpiry = vi.fn();
  const stop = clock.start(100, onExpiry);
  const resume = clock.pause();
  stop();
  resume();
  vi.advanceTimersByTime(1000);
  expect(onExpiry).not.toHaveBeenCalled();
});

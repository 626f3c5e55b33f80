import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Printed } from "../protocol";
import { Output } from "./output";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("the limit counts bytes over both streams and never splits a character", () => {
  const sent: Printed[] = [];
  const output = new Output(7, (batch) => sent.push(...batch));
  expect(output.write("stdout", "é")).toBe(true);
  expect(output.write("stderr", "😀😀")).toBe(false);
  expect(sent).toEqual([
    { stream: "stdout", text: "é" },
    { stream: "stderr", text: "😀" },
  ]);
});

test("a flood becomes few messages and loses nothing", () => {
  const sent: Printed[] = [];
  const output = new Output(10_000, (batch) => sent.push(...batch));
  for (let index = 0; index < 10_000; index++) output.write(index % 2 ? "stdout" : "stderr", "x");
  vi.advanceTimersByTime(output.dueInMs ?? 0);
  output.flushIfDue();
  expect(sent.length).toBeLessThan(100);
  expect(sent.map(({ text }) => text).join("")).toHaveLength(10_000);
});

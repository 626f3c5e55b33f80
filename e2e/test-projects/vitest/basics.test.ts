import { assert, expectTypeOf } from "vitest";
import { price } from "./src/price";
import text from "./src/price.ts?raw";
import * as rates from "./src/rates";

const order: string[] = [];
describe("hooks", () => {
  beforeEach(() => () => order.push("cleanup"));
  afterEach(() => void order.push("after 1"));
  afterEach(() => void order.push("after 2"));
  it("runs", ({ onTestFinished }) => onTestFinished(() => void order.push("finished")));
});
test("come in order", () => expect(order.join()).toBe("after 2,after 1,cleanup,finished"));

test("a spy on a namespace is seen by importers", () => {
  const spy = vi.spyOn(rates, "rate").mockReturnValue(4);
  expect(price(2)).toBe(8);
  spy.mockRestore();
  expect(price(2)).toBeEven();
});

test("chai", () => {
  assert.deepEqual([1], [1]);
  expect({ a: [1] }).to.have.nested.property("a[0]", 1);
  expect(new TypeError("a")).not.toEqual(new Error("a"));
  expectTypeOf(price).returns.toBeNumber();
});

test("what Vite adds", () => {
  vi.stubEnv("MODE", "other").stubGlobal("answer", 42);
  expect([VERSION, import.meta.env.MODE, import.meta.env.DEV, answer]).toEqual(["1.2", "other", true, 42]);
  vi.unstubAllEnvs();
  expect([process.env.MODE, text]).toEqual(["test", expect.stringContaining(": number")]);
});

test.extend({ count: ({ task }, use) => use(task.name.length) })("fixture", ({ count }) =>
  expect(count).toBe(7),
);
test.each([{ a: "x" }])("$a is named", ({ a }) => expect(a).toBe("x"));
test.fails("fails", () => expect(1).toBe(2));
test.skipIf(true)("skipped", () => {});
test.todo("later");

test("waiting", async () => {
  let n = 0;
  await expect.poll(() => ++n, { interval: 1 }).toBe(3);
  expect(await vi.waitUntil(() => ++n > 4 && n, { interval: 1 })).toBe(5);
});

test("fake timers", async () => {
  vi.setSystemTime("2020-01-02T00:00:00Z");
  vi.useFakeTimers();
  const tick = vi.fn();
  setInterval(tick, 1000);
  await vi.advanceTimersByTimeAsync(3000);
  expect(tick).toHaveBeenCalledTimes(3);
  expect(new Date().toISOString()).toBe("2020-01-02T00:00:03.000Z");
  vi.useRealTimers();
});

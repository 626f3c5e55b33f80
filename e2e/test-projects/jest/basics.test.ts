import { describe, expect as imported, jest } from "@jest/globals";
import { price } from "./src/price";
import * as rates from "./src/rates";

const order: string[] = [];
describe("hooks", () => {
  beforeAll(() => order.push("all"));
  beforeEach(() => order.push("before"));
  afterEach(() => order.push("after 1"));
  afterEach(() => order.push("after 2"));
  describe("inner", () => {
    afterEach(() => order.push("inner"));
    it("runs", () => void order.push("test"));
  });
});
test("come in order", () => imported(order.join()).toBe("all,before,test,inner,after 1,after 2"));

test("a spy on a namespace is seen by importers", () => {
  const spy = jest.spyOn(rates, "rate").mockReturnValue(4);
  expect(price(2)).toBe(8);
  spy.mockRestore();
  expect(price(2)).toBeEven();
});

test.each([[1, 2]])("%i gives %p", (count, total) => expect(price(count)).toBe(total));
test.each`
  a    | b
  ${1} | ${1}
`("$a is $b", ({ a, b }) => expect(a).toBe(b));
test("done", (done) => void setTimeout(done, 1));
test("rejects", () => expect(Promise.reject(new Error("no"))).rejects.toThrow("no"));
test("toEqual skips undefined", () => {
  expect({ a: undefined }).toEqual({});
  expect({ a: undefined }).not.toStrictEqual({});
});
test.failing("fails", () => expect(1).toBe(2));
xtest("skipped", () => {});
test.todo("later");

test("fake timers", async () => {
  jest.useFakeTimers({ now: new Date("2020-01-02T00:00:00Z") });
  const tick = jest.fn();
  setInterval(tick, 1000);
  jest.advanceTimersByTime(2500);
  await jest.advanceTimersByTimeAsync(500);
  expect(tick).toHaveBeenCalledTimes(3);
  expect(new Date().toISOString()).toBe("2020-01-02T00:00:03.000Z");
  expect(performance.now()).toBe(3000);
  jest.useRealTimers();
  expect(Date.now()).toBeGreaterThan(1.7e12);
});

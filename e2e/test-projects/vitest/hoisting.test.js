import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { price } from "@/price";
import mail from "./src/mail";
import Bank from "./src/rates";

const { rate } = vi.hoisted(() => ({ rate: vi.fn(() => 10) }));
vi.mock(import("./src/rates"), async (original) => ({ ...(await original()), rate }));
vi.mock("./src/mail");

test("a factory comes before the imports", () => {
  expect([price(3), new Bank().open()]).toEqual([30, "real"]);
  expect(rate).toHaveBeenCalledOnce();
});
test("__mocks__ is used", () => expect(mail()).toBe("manual"));
test("a call in a test is hoisted too", () => {
  expect(readFileSync("none")).toBeUndefined();
  vi.mock("node:fs");
});
test("doMock applies after a reset", async () => {
  vi.resetModules();
  vi.doMock("./src/rates", () => ({ rate: () => 5 }));
  expect((await import("./src/price")).price(2)).toBe(10);
  const rates = await import("./src/rates");
  expect(() => rates.other).toThrow('No "other" export');
});

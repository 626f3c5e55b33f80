import assert from "node:assert/strict";
import { describe, it, test } from "node:test";

describe("cart", () => {
  it("adds", () => assert.equal(1 + 1, 2));
  it("applies a discount", () => assert.deepEqual({ total: 90 }, { total: 80 }));
  it.skip("ships");
  it.todo("refunds");
  describe("empty", () => {
    it("costs nothing", async () => assert.equal(await Promise.resolve(0), 0));
  });
});
describe.skip("later", () => it("never runs"));

test("subtests", async (t) => {
  await t.test("passes", () => {});
  await t.test("throws", () => {
    throw new Error("boom");
  });
  t.diagnostic("a remark");
});
test("callback", (_t, done) => setTimeout(done, 1));
test("callback with an error", (_t, done) => setTimeout(() => done(new Error("late")), 1));
test("slow", { timeout: 5 }, () => new Promise((resolve) => setTimeout(resolve, 200)));
test("skipped", { skip: "not today" }, () => assert.fail());
test("skips itself", (t) => t.skip());
test("never settles", () => new Promise(() => {}));

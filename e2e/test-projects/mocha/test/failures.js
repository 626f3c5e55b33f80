const assert = require("node:assert");

describe("failures", () => {
  it("differs", () => {
    assert.deepStrictEqual({ a: 1, b: 2 }, { a: 1, b: 3 });
  });
  it("times out", (_done) => {});
  it("throws later", (_done) => {
    setTimeout(() => null.a);
  });
  it("has its own diff", () => {
    throw Object.assign(new Error("not equal"), { expected: [1, 2], actual: [1, 3] });
  });
  describe("broken", () => {
    before(() => JSON.parse("{"));
    it("never runs", () => {});
  });
});

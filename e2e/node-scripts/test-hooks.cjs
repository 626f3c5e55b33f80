const assert = require("node:assert");
const { describe, it, before, after, beforeEach, afterEach, test } = require("node:test");

const order = [];
describe("outer", () => {
  before(async () => order.push("before"));
  after(() => order.push("after"));
  beforeEach(() => order.push("outer each"));
  afterEach(() => order.push("outer done"));
  it("one", () => order.push("one"));
  describe("inner", () => {
    beforeEach((t) => order.push(`inner each ${t.name}`));
    afterEach(() => order.push("inner done"));
    it("two", () => order.push("two"));
  });
});

describe("declared late", async () => {
  const name = await Promise.resolve("still inside");
  it(name, () => {});
});

test("order", (t) => t.diagnostic(order.join(", ")));
test("plan", (t) => {
  t.plan(1);
  t.assert.strictEqual(1, 1);
});
test.todo("a failing todo does not fail the run", () => assert.fail());

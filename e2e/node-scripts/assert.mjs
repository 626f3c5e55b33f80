import loose from "node:assert";
import assert, { AssertionError } from "node:assert/strict";

class ValidationError extends Error {}
const boom = () => {
  throw Object.assign(new TypeError("bad input"), { code: "E_BAD" });
};

const checks = [
  () => assert.equal(1 + 1, 3),
  () => assert.equal("hello world", "hello there"),
  () => assert.equal("a\nb\nc", "a\nB\nc"),
  () => assert.equal(1, 2, "custom message"),
  () => assert.equal({ a: 1 }, { a: 1 }),
  () => assert.notEqual(5, 5),
  () => assert.deepEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3] }),
  () => assert.deepEqual([1, 2, 3], [1, 2]),
  () => assert.deepEqual([1], ["1"]),
  () => assert.deepEqual(new Map([["a", 1]]), new Map([["a", 2]])),
  () => assert.deepEqual(new Set([1, { a: 2 }]), new Set([{ a: 2 }, 1])),
  () => assert.deepEqual(new Date(0), new Date(1)),
  () => assert.deepEqual(Buffer.from("a"), Buffer.from("a")),
  () => assert.notDeepEqual({ a: 1 }, { a: 1 }),
  () => loose.equal(1, "1"),
  () => loose.equal(1, 2),
  () => loose.deepEqual({ a: 1 }, { a: "1" }),
  () => loose.deepEqual({ a: 1 }, { a: 2 }),
  () => assert(0, "zero is falsy"),
  () => assert.match("abc", /x/),
  () => assert.doesNotMatch("abc", /b/),
  () => assert.fail("unreachable"),
  () => assert.ifError(new Error("oops")),
  () => assert.throws(boom),
  () => assert.throws(boom, TypeError),
  () => assert.throws(boom, /bad/),
  () => assert.throws(boom, { code: "E_BAD", message: /input/ }),
  () => assert.throws(boom, (error) => error.code === "E_BAD"),
  () => assert.throws(boom, ValidationError),
  () => assert.throws(boom, /good/),
  () => assert.throws(boom, { message: "other" }),
  () => assert.throws(boom, () => false),
  () => assert.throws(() => {}, RangeError),
  () => assert.throws(() => {}, /x/),
  () => assert.doesNotThrow(boom),
  () => assert.rejects(async () => boom(), TypeError),
  () => assert.rejects(Promise.reject(new Error("no")), /yes/),
  () => assert.rejects(async () => {}),
  () => assert.doesNotReject(async () => 1),
];

for (const [index, check] of checks.entries()) {
  try {
    await check();
    console.log(index, "passed");
  } catch (error) {
    console.log(index, error instanceof AssertionError, error.name, error.code, error.operator);
    console.log(error.message);
  }
}

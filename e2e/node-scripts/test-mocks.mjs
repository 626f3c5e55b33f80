import assert from "node:assert/strict";
import fs from "node:fs";
import test, { mock } from "node:test";

test("mock.fn", () => {
  const sum = mock.fn((a, b) => a + b);
  assert.equal(sum(1, 2), 3);
  sum.mock.mockImplementationOnce(() => 0);
  assert.deepEqual([sum(1, 1), sum(2, 2), sum.mock.callCount()], [0, 4, 3]);
  assert.deepEqual(sum.mock.calls[0].arguments, [1, 2]);
  assert.equal(sum.mock.calls[0].result, 3);
  sum.mock.resetCalls();
  assert.equal(sum.mock.calls.length, 0);
  const twice = mock.fn(
    () => "original",
    () => "fake",
    { times: 2 },
  );
  assert.deepEqual([twice(), twice(), twice()], ["fake", "fake", "original"]);
});

test("t.mock.method", async (t) => {
  t.mock.method(fs, "readFileSync", () => "fake");
  t.mock.method(globalThis, "fetch", async () => ({ ok: true }));
  const log = t.mock.method(console, "log", () => {});
  console.log("> hidden");
  assert.equal(fs.readFileSync("none"), "fake");
  assert.deepEqual(await fetch("none"), { ok: true });
  assert.equal(log.mock.callCount(), 1);
});

test("mocks end with their test", () => {
  assert.throws(() => fs.readFileSync("none"), { code: "ENOENT" });
});

const original = {
  when: new Date(0),
  tags: new Set(["a"]),
  byId: new Map([[1, { n: 1n }]]),
  bytes: new Uint8Array(1),
  none: undefined,
};
original.self = original;
const copy = structuredClone(original);
console.log(copy, copy.self === copy, copy.tags === original.tags);
try {
  structuredClone({ f() {} });
} catch (error) {
  console.log(error.name);
}

class HttpError extends Error {
  constructor(status) {
    super(`Status ${status}`);
    this.name = "HttpError";
    Error.captureStackTrace(this, HttpError);
  }
}
console.log(new HttpError(404).stack.split("\n")[0]);

const scores = new Map([
  ["a", 1],
  ["b", 2],
]);
const keys = scores.keys();
console.log(keys, scores.entries(), new Set([1]).values(), new Map().keys(), [...keys]);
console.table([{ name: "日本" }, { name: "abc" }]);

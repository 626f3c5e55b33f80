import assert from "node:assert";
import { EventEmitter, errorMonitor } from "node:events";
import path from "node:path";

function outcome(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

const loop = () => {
  const list = [];
  list.push(list);
  return list;
};
const PAIRS = [
  [new Error("a", { cause: 1 }), new Error("a", { cause: 2 })],
  [new Error("a", { cause: [1] }), new Error("a", { cause: [1] })],
  [new AggregateError([1]), new AggregateError([2])],
  [new URL("a:b"), new URL("a:c")],
  [Object.assign(/a/g, { lastIndex: 1 }), /a/g],
  [Array(1), [undefined]],
  [[0], [-0]],
  [
    [NaN, 1],
    [NaN, "1"],
  ],
  [new Set([{ a: 1 }, { a: 1 }]), new Set([{ a: 1 }, { a: 2 }])],
  [new Set([[1], [2], undefined]), new Set([undefined, [2], [1]])],
  [
    new Map([
      [{}, 1],
      [{}, 2],
    ]),
    new Map([
      [{}, 2],
      [{}, 1],
    ]),
  ],
  [new Map([[1, 1]]), new Map([["1", "1"]])],
  [Buffer.from("a"), Uint8Array.of(97)],
  [Float64Array.of(1), Float64Array.of(2)],
  [new ArrayBuffer(1), Uint8Array.of(1).buffer],
  [{ [Symbol.for("a")]: 1 }, {}],
  [Object(1), Object(2)],
  [new Date(1), new Date(2)],
  [Object.create(null), {}],
  [{ a: undefined }, { b: undefined }],
  [loop(), loop()],
];
for (const [a, b] of PAIRS) {
  console.log(
    outcome(() => assert.deepStrictEqual(a, b)),
    outcome(() => assert.deepEqual(a, b)),
  );
}
console.log(
  assert.equal(NaN, NaN),
  outcome(() => assert.notEqual(NaN, NaN)),
);

const buffer = new ArrayBuffer(8);
const [view, data, error, sparse] = structuredClone([
  new Uint16Array(buffer, 2, 2),
  new DataView(buffer, 1, 3),
  new RangeError("far", { cause: { km: 9 } }),
  Object.assign(Array(2), { note: 1 }),
]);
console.log(view, view.buffer === data.buffer, data.byteOffset, error.name, error.cause, sparse);
console.log(structuredClone(loop()), structuredClone(buffer, { transfer: [buffer] }).byteLength);
console.log(
  buffer.byteLength,
  outcome(() => structuredClone({ waiting: Promise.resolve() })),
);

console.log(Promise.resolve({ a: 1 }), [new Promise(() => {})], Promise.resolve());
try {
  JSON.parse("{");
} catch (failure) {
  console.log(failure.stack.split(":")[0], failure?.stack.includes(failure.message));
}

const result = { error: new TypeError("held") };
console.log([result.error.stack, new Error("new").stack].map((text) => text.split("\n")[0]));

const float = Buffer.alloc(4);
float.writeFloatBE(16777217);
console.log(float, Buffer.from([0xe2, 0x82, 97, 0xf0, 0x9f]).toString());
console.log(
  path.format({ name: "a", ext: "txt" }),
  Buffer.from("-_8", "BASE64URL"),
  Buffer.from("ab1g", "hex"),
);
process.env.COUNT = 1;
console.log(
  [process.env.COUNT],
  outcome(() => (5).toLocaleString("en", { maximumFractionDigits: NaN })),
);
new EventEmitter()
  .on(errorMonitor, console.log)
  .on("error", () => {})
  .emit("error", "seen");

class Day extends Date {}
const day = new Day(new String("2026-03-08T02:30"));
console.log(day instanceof Day, day.constructor.name, +day, new Date(day), new Date(null));
console.log(new Date(NaN).setHours(1), new Date(NaN).setFullYear(2026), `${new Date("never")}`);
console.log(
  new Date(99, 0).getYear(),
  new Date(8.64e15).getHours(),
  new Date(1e9, 0),
  typeof Date(),
);

await new Promise((resolve) => {
  setTimeout(() => {
    setTimeout(() => console.log("first"), 1);
    setTimeout(() => resolve(console.log("timeout")));
    setImmediate(() => console.log("immediate"));
  });
});
process.nextTick(() => console.log("tick"));
Promise.resolve().then(() => console.log("promise"));
console.log(Float64Array.of(1234.5, 2).toLocaleString("de"));

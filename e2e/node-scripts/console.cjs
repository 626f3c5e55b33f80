console.log("a", 1, null, undefined, true, -0, 2n, Symbol("s"), "nul\0\ufeff😀");
console.log("%s is %d%%", "x", 5, { a: [1, { b: { c: { d: 1 } } }], s: "t" });
const loop = { name: "loop" };
loop.self = loop;
console.log(loop, new Map([[1, new Set([2])]]), new Date(0), /a/g, function f() {});
console.log(
  new (class Point {
    x = 1;
  })(),
  Buffer.from("hi"),
  new Uint8Array(2),
  Object.create(null),
);
console.log(Array.from({ length: 120 }, (_, index) => index));
console.group("group");
console.log("a\nb");
console.groupEnd();
console.count();
console.table([{ a: 1, b: "x" }, { a: 22 }]);
console.table([1, 2]);
process.stdout.write(Buffer.from("bytes\n"));

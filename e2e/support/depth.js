// Runs that go deep, for each browser. They share a sandbox, and each line is what a run prints.
const ENDLESS = [
  "(function f() { f() })()",
  "(function f() { [0].forEach(() => f()) })()",
  "(function f() { [0, 1].sort(f) })()",
  "(function f() { 'a'.replace(/a/, f) })()",
  "({ get a() { return this.a } }).a",
  "[...(function* g() { yield* g() })()]",
  "await (async function f() { await f() })()",
  "(function f() { fs.existsSync('.'); [0].map(f) })()",
  "JSON.stringify(nested)",
  "nested.flat(Infinity)",
  "String(nested)",
  "(function f(n) { return n ? f(n - 1) : JSON.stringify(nested) })(3000)",
];
const TOO_MANY = [
  "Math.max(...many, 0)",
  "[].push(...many, ...many)",
  "String.fromCharCode.apply(null, [...many, 0])",
  "new Array(...many, 0)",
];

const caught = (code) =>
  `try { ${code} } catch (error) { console.log(error instanceof RangeError, error.message) }`;

const SEARCH = `const seen = new Set();
  function visit(node) { seen.add(node); [node + 1].forEach((next) => next < 4000 && visit(next)) }
  visit(0);
  seen.size`;

export const DEEP_RUNS = [
  ["let nested = []; for (let n = 0; n < 2e4; n++) nested = [nested]; 'set'", /^set\n$/],
  ["const many = Array.from({ length: 130_000 }, (_, n) => n); Math.max(...many)", /^129999\n$/],
  ...ENDLESS.map((code) => [caught(code), /^true Maximum call stack .* rewrite it as a loop/]),
  ...TOO_MANY.map((code) => [caught(code), /^true A call takes at most .*reduce.*push.*join/]),
  [caught("JSON.parse('['.repeat(1e5))"), /^false stack overflow/],
  [SEARCH, /^4000\n$/],
  ["(function sum(n) { return n && n + sum(n - 1) })(15_000)", /^112507500\n$/],
  ["many.length + nested.length", /^130001\n$/],
];

import { createHash } from "node:crypto";

let seed = 1;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}

const WIDTHS = [0, 1, 8, 30, 31, 32, 33, 63, 64, 65, 96, 128, 200];
function big() {
  const limit = 1n << BigInt(WIDTHS[random(WIDTHS.length)]);
  const size = random(2) ? limit + BigInt(random(3) - 1) : BigInt(random(2 ** 31)) ** 7n % limit;
  return random(2) ? -size : size;
}

const OPERATIONS = {
  arithmetic: (a, b) => [a + b, a - b, a * b, b && a / b, b && a % b, -a, a ** 3n],
  bits: (a, b) => [a & b, a | b, a ^ b, ~a, a << (b % 130n), a >> (b % 130n)],
  numbers: (a, b) => [Number(a), a < Number(b), Number(b) / 3 <= a, a > -0.5, a > String(b)],
  texts: (a) => [a.toString(2), a.toString(36), BigInt(` ${a}`)],
  arrays: (a) => [BigInt64Array.of(a), BigUint64Array.of(a)],
  widths: (a) => [...WIDTHS, random(260)].map((n) => [BigInt.asUintN(n, a), BigInt.asIntN(n, a)]),
};
for (const [name, operation] of Object.entries(OPERATIONS)) {
  const results = Array.from({ length: 1000 }, () => operation(big(), big()));
  console.log(name, createHash("md5").update(results.join()).digest("hex"));
}
console.log(BigInt.asUintN(64, -1n), BigInt.asUintN("32", "-2"), -5n < -1, -1n < -1e30);

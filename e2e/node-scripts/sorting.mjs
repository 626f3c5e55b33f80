import { createHash } from "node:crypto";

let seed = 1;
function pick(list) {
  seed = (seed * 48271) % 2147483647;
  return list[seed % list.length];
}

const rows = Array.from({ length: 1500 }, (_, id) => ({
  id,
  name: [1, 2, 3].map(() => pick([..."aAäbZé29 ", "10"])).join(""),
  town: pick(["Århus", "arhus", "Zug", "Öl"]),
  age: pick([1, 2, 3]),
}));
const swedish = new Intl.Collator("sv", { sensitivity: "base" });

const ORDERS = {
  rising: (a, b) => a.name.localeCompare(b.name),
  falling: (a, b) => b.name.localeCompare(a.name),
  negated: (a, b) => -a.name.localeCompare(b.name, "de", { numeric: true }),
  collator: (a, b) => swedish.compare(a.name, b.name),
  twoTexts: (a, b) => swedish.compare(a.town, b.town) || b.name.localeCompare(a.name),
  textFirst: (a, b) => a.name.localeCompare(b.name) || b.age - a.age,
  numberFirst: (a, b) => a.age - b.age || a.name.localeCompare(b.name),
  oneAhead: (a, b) => (b.id === 700) - (a.id === 700) || a.name.localeCompare(b.name),
  guarded: (a, b) => (a === b ? 0 : a.town.localeCompare(b.town)),
  neverZero: (a, b) => (a.name.localeCompare(b.name) < 0 ? -1 : 1),
  neverZeroNumbers: (a, b) => (a.age > b.age ? -1 : 1),
  manyGroups: (a, b) => (a.id >> 1) - (b.id >> 1) || b.town.localeCompare(a.town),
  lengthThenTwo: (a, b) =>
    b.name.length - a.name.length || a.name.localeCompare(b.name) || a.town.localeCompare(b.town),
  noText: (a, b) => a.age - b.age,
};
for (const [name, order] of Object.entries(ORDERS)) {
  const ids = rows.toSorted(order).map(({ id }) => id);
  console.log(name, createHash("md5").update(ids.join()).digest("hex"));
}

const names = [...new Set(rows.map(({ name }) => name))];
let ties = 0;
const sorted = names.sort((a, b) => a.localeCompare(b) || 0 * ties++);
console.log(sorted === names, ties, names.slice(0, 9));
console.log([undefined, ...names].sort(swedish.compare).slice(-3));
try {
  [...names, null].sort((a, b) => a.trim().localeCompare(b.trim()));
} catch (error) {
  console.log(error.name, "b".localeCompare("a"));
}

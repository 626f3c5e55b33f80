// Runs both in Node and in the sandbox, and prints one checksum for each way to use local time.
const HOUR = 3_600_000;
const FIELDS = "FullYear Month Date Day Hours Minutes Seconds Milliseconds".split(" ");
const sums = {};

function note(name, value) {
  const number = typeof value === "string" ? [...value].reduce(mix, 0) : value;
  sums[name] = mix(sums[name] ?? 0, number % 1_000_000_007);
}

function mix(sum, part) {
  return (Math.imul(sum, 31) + (typeof part === "string" ? part.charCodeAt(0) : part)) | 0;
}

function atEveryHour(time) {
  const date = new Date(time);
  const wall = date.toISOString().match(/\d+/g).map(Number);
  note("constructor", +new Date(wall[0], wall[1] - 1, ...wall.slice(2)));
  note("parse", Date.parse(date.toISOString().slice(0, -1)));
  note("getTimezoneOffset", date.getTimezoneOffset());
  for (const field of FIELDS) note(`get${field}`, date[`get${field}`]());
  note("setHours", date.setHours(wall[3], wall[4]));
}

function nearAChange(time) {
  const date = new Date(time);
  const [, day, month, year, clock] = date.toUTCString().split(" ");
  const forms = [`${month} ${day}, ${year}`, `${date.getUTCMonth() + 1}/${+day}/${year}`];
  for (const form of [...forms, date.toISOString().slice(0, 10)]) {
    note("other texts", +new Date(`${form} ${clock}`));
    note("other texts", Date.parse(form));
    note("other texts", Date.parse(`${form} ${clock} GMT+2`));
  }
  // The zone's long name depends on the version of ICU.
  note("toString", `${date.toDateString()} ${date}`.replace(/\(.+\)/, "()"));
  note("round trip", Date.parse(date));
  for (const field of FIELDS.filter((field) => field !== "Day")) {
    for (const step of [-1, 0, 1, 24]) {
      note(`set${field}`, new Date(time)[`set${field}`](date[`get${field}`]() + step));
    }
  }
}

function sweep(year, step) {
  const offsetAt = (time) => new Date(time).getTimezoneOffset();
  for (let time = Date.UTC(year); time < Date.UTC(year + 1); time += step) {
    atEveryHour(time);
    if (offsetAt(time) === offsetAt(time + step)) continue;
    for (let near = time - 15 * HOUR; near < time + step + 15 * HOUR; near += HOUR / 2) {
      atEveryHour(near);
      nearAChange(near);
    }
  }
}

sweep(2026, HOUR);
for (const year of [1847, 1883, 1895, 1906, 1942, 1985, 2011, 2100]) sweep(year, 24 * HOUR);
nearAChange(Date.UTC(1800, 0, 1));
console.log(sums, new Date(2026, 9, 4), String(new Date(2026, 6)));

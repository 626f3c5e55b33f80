import assert from "node:assert/strict";
import { race } from "../support/race.js";

const ROUNDS = 15;

export const title = `what edits of large files add to the storage, and reading one; ${ROUNDS} rounds`;

function setUp() {
  window.csv = (bytes) => {
    const row = (n) =>
      `${n},2026-0${(n % 9) + 1}-1${n % 7},${crypto.randomUUID().slice(0, 8)},${(n * 7919) % 10007}\n`;
    const rows = [];
    for (let size = 0; size < bytes; size += rows.at(-1).length) rows.push(row(rows.length));
    return rows;
  };
  window.done = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
}

/** Runs in the page. Gives the megabytes that the browser reports on top of the first version. */
async function edit(bytes, edits, appends) {
  const { openPlayground } = await import("/lib/index.js");
  const playground = await openPlayground({
    model: { baseURL: "/", name: "none" },
    storageKey: `edits-${edits}`,
  });
  const rows = csv(bytes);
  window.conversation = await playground.create({ files: { "a.csv": rows.join("") } });
  const used = async () => {
    // The browser's figure comes late.
    await new Promise((resolve) => setTimeout(resolve, 5000));
    return [
      (await navigator.storage.estimate()).usage,
      (await playground.storageUse(conversation.id)).bytes,
    ];
  };
  const before = await used();
  for (let n = 1; n <= edits; n++) {
    rows[appends ? rows.length : (n * 7919) % rows.length] = `${n},edited\n`;
    await conversation.files.write("a.csv", rows.join(""));
  }
  return (await used()).map((after, index) => (after - before[index]) / 1e6);
}

export async function measure({ browser, site }) {
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(setUp);
  const rows = [];
  const works = { "500 edits of 200 kB": [2e5, 500], "21 appends to 50 MB": [5e7, 21, true] };
  for (const [name, given] of Object.entries(works)) {
    const [reported, stored] = await page.evaluate(edit, ...given);
    const target = { atMost: 5 };
    rows.push({ name: `${name} add, in records`, value: stored, unit: "MB", target });
    rows.push({ name: `${name} add, says the browser`, value: reported, unit: "MB", target });
  }

  const size = await page.evaluate(async () => {
    const opening = indexedDB.open("whole");
    opening.onupgradeneeded = () => opening.result.createObjectStore("objects");
    window.database = await done(opening);
    const bytes = await conversation.files.read("a.csv");
    await done(database.transaction("objects", "readwrite").objectStore("objects").put(bytes, "a"));
    window.reads = {
      chunks: () => conversation.files.read("a.csv"),
      // As format 2 read it.
      whole: async () =>
        (await done(database.transaction("objects").objectStore("objects").get("a"))).slice(),
    };
    return bytes.length;
  });
  const timed = (way) => async () => {
    const [ms, length] = await page.evaluate(async (way) => {
      const start = performance.now();
      const { length } = await reads[way]();
      return [performance.now() - start, length];
    }, way);
    assert.equal(length, size);
    return ms;
  };
  const { chunks, whole } = await race({ chunks: timed("chunks"), whole: timed("whole") }, ROUNDS);
  const target = { atMost: 1.3 * whole.value, name: "1.3 ×" };
  return [
    ...rows,
    {
      name: "reading 50 MB",
      ...chunks,
      unit: "ms",
      baseline: { name: "one record", ...whole },
      target,
    },
  ];
}

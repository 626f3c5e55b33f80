import assert from "node:assert/strict";
import { serveSite } from "../../e2e/support/site.js";
import { openApp, reloader, scrollBack, scrollList, send } from "../support/app-page.js";
import { longestTask } from "../support/longest-task.js";
import { openPageModule } from "../support/page-module.js";
import { race } from "../support/race.js";
import { CALLS, section, startWorkingModel } from "../support/working-model.js";

const COUNT = 10_000;
const ROUNDS = 9;
const LONG_REPLY = Array.from({ length: 60 }, (_, n) => section(n)).join("");
const STEPS = [500, 1000, 2000];
/** For noise. Growth with the square of the steps would give 2. */
const TOLERANCE = 1.2;

export const title =
  "the app with 10,000 events, files and memories and 1,000 conversations, and over 2,000 steps";

export async function measure({ browser, site }) {
  // Each site is an origin, and so has a database of its own.
  const servers = await Promise.all([startWorkingModel(), serveSite(), serveSite()]);
  const [model, small, empty] = servers;
  try {
    const tenth = await filled({ browser, site: small }, model, COUNT / 10);
    const full = await filled({ browser, site }, model, COUNT);
    const opening = await openingRows(tenth, full);
    await tenth.page.close();
    const tasks = await taskRows(full.page, model);
    await full.page.close();
    return [...opening, ...tasks, ...(await growthRows({ browser, site: empty }, model))];
  } finally {
    for (const server of servers) server.close();
  }
}

async function filled(bench, model, count) {
  const fill = await openPageModule(bench, "scale");
  model.calls = [];
  await fill({ action: "others", model: model.options, count: count / 10 });
  model.calls = [CALLS.write, CALLS.read];
  const { id, lastWords } = await fill({ action: "long", count });
  await fill({ action: "facts", count });
  const page = await openApp(bench, model, `#/c/${id}`);
  return { page, reload: await reloader(page, lastWords) };
}

async function openingRows(tenth, full) {
  const times = await race({ tenth: tenth.reload, full: full.reload }, ROUNDS);
  const name = "Reload to the latest message";
  const baseline = { ...times.tenth, name: "a tenth" };
  const target = { atMost: 2 * baseline.value, name: "2 ×" };
  return [
    { name: `${name}, at a tenth`, ...times.tenth, unit: "ms" },
    { name, ...times.full, unit: "ms", baseline, target },
  ];
}

async function taskRows(page, model) {
  const type = (selector) => page.type(selector, "What does customer 7 want sent?", { delay: 20 });
  const works = {
    typing: () => type(".composer textarea"),
    "sending, and a turn of three steps": () => send(page, model),
    async "streaming a long reply"() {
      model.streamed = LONG_REPLY;
      await type(".composer textarea");
      await send(page, model);
      model.streamed = "";
    },
    "scrolling to the first message": () => page.evaluate(scrollBack, "How did region 1 do?"),
    "scrolling the conversations": () => page.evaluate(scrollList, ".sidebar ul", COUNT / 10),
    "scrolling the files": () => page.evaluate(scrollList, ".file-tree", COUNT / 20),
    async "typing and sending after all that"() {
      await type(".composer textarea");
      await send(page, model);
    },
    async "opening and scrolling memory"() {
      await page.$$eval(".sidebar .pages button", (all) =>
        all.find((each) => each.textContent === "Memory").click(),
      );
      await page.waitForSelector(".entries");
      await page.evaluate(scrollList, ".memory-section", COUNT);
    },
    "typing a fact": () => type(".add-row input"),
  };
  await page.bringToFront();
  const rows = [];
  for (const [name, work] of Object.entries(works)) {
    const value = await longestTask(page, work);
    rows.push({ name: `Longest task: ${name}`, value, unit: "ms", target: { atMost: 100 } });
  }
  return rows;
}

/** Growth counts from the end of the first turn, which loads all the code. */
async function growthRows(bench, model) {
  const page = await openApp(bench, model);
  model.calls = [1, 2, 3].flatMap(() => [CALLS.write, CALLS.read, CALLS.run]);
  model.steps = 0;
  const sizes = [];
  for (const steps of [1, ...STEPS]) {
    while (model.steps < steps) {
      await page.type(".composer textarea", "More");
      await send(page, model);
    }
    sizes.push({ heap: await heapBytes(page), ...(await page.evaluate(storedBytes)) });
  }
  assert.equal(model.steps, STEPS.at(-1));

  const [start, ...later] = sizes;
  const grown = (at, part) => (later[at][part] - start[part]) / 1e6;
  const added = (at, part) => grown(at, part) - grown(at - 1, part);
  const names = { log: "The log", heap: "The page's heap", stored: "Everything stored" };
  return Object.entries(names).flatMap(([part, name]) =>
    STEPS.map((steps, at) => ({
      name: `${name}, grown by step ${steps.toLocaleString("en")}`,
      value: grown(at, part),
      unit: "MB",
      ...(part !== "log" &&
        steps === STEPS.at(-1) && {
          target: {
            atMost:
              grown(1, part) + (TOLERANCE * added(1, part) * added(2, "log")) / added(1, "log"),
            name: "as the log",
          },
        }),
    })),
  );
}

async function heapBytes(page) {
  const session = await page.createCDPSession();
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  return usedSize + backingStorageSize;
}

/** Runs in the page. The values in the database: bytes as they are, and the rest as JSON. */
async function storedBytes() {
  const result = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await result(indexedDB.open("fumehood"));
  const sizes = {};
  for (const name of database.objectStoreNames) {
    const values = await result(database.transaction(name).objectStore(name).getAll());
    sizes[name] = values.reduce(
      (sum, each) =>
        sum + (each instanceof Blob ? each.size : (each.byteLength ?? JSON.stringify(each).length)),
      0,
    );
  }
  database.close();
  return { log: sizes.events, stored: Object.values(sizes).reduce((a, b) => a + b) };
}

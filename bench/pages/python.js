import { openPlayground, python } from "/lib/index.js";

const FIRST = "count = 0\ncount";
const TRIVIAL = "count += 1\ncount";

let playground;

/** Each gives a function that runs a cell, and resolves with its last expression. */
const SIDES = {
  plain() {
    const worker = new Worker("/bench/python-plain-worker.js", { type: "module" });
    return (code) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = reject;
        worker.postMessage(code);
      });
  },
  /** With the store that a conversation gives its sandbox. */
  saved() {
    const [{ heaps }, id] = [playground.storage, crypto.randomUUID()];
    return cells({ read: (image) => heaps.read(image), write: (image) => heaps.write(id, image) });
  },
  unstored: () => cells(),
};

async function cells(images) {
  const sandbox = await python().create({ images });
  let image;
  return async (code) => {
    const result = await sandbox.run({ code, image });
    image = result.image;
    if (images && !image) throw new Error(`No variables were saved. ${result.stderr}`);
    return result.stdout.trim();
  };
}

async function timed(work, expected) {
  const began = performance.now();
  const printed = await work();
  if (printed !== String(expected)) throw new Error(`It printed ${printed}, not ${expected}.`);
  return performance.now() - began;
}

const started = {};
const conversations = {};

const ACTIONS = {
  async open(options) {
    playground = await openPlayground({ ...options, storageKey: "bench", python: python() });
  },
  first: (side) =>
    timed(async () => {
      started[side] = { run: await SIDES[side](), count: 0 };
      return started[side].run(FIRST);
    }, 0),
  warm: (side) => timed(() => started[side].run(TRIVIAL), ++started[side].count),
  /** The scripted model makes the call that the message holds. */
  async turn({ name, call }) {
    conversations[name] ??= await playground.create();
    const before = await playground.storage.heaps.size();
    const { text, error } = await conversations[name].send(JSON.stringify(call));
    if (error) throw new Error(error.message);
    const events = await conversations[name].events();
    const timeOf = (type) => events.findLast((event) => event.type === type).time;
    const bytes = (await playground.storage.heaps.size()) - before;
    return { text, bytes, ms: timeOf("tool_result") - timeOf("tool_start") };
  },
};

export default ([action, input]) => ACTIONS[action](input);

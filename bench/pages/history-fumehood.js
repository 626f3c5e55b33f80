import { openPlayground, quickjs } from "/lib/index.js";
import { makeFiles, timed, watchStalls } from "./history-files.js";

const model = { baseURL: "https://scripted.invalid/v1", name: "unused" };
const sandboxes = [quickjs(), { ...quickjs(), name: "other" }];
const open = () => openPlayground({ model, sandboxes, storageKey: crypto.randomUUID() });

let bytesWritten = 0;
for (const method of ["put", "add"]) {
  const original = IDBObjectStore.prototype[method];
  IDBObjectStore.prototype[method] = function (value, key) {
    bytesWritten += value.byteLength ?? JSON.stringify(value).length;
    return original.call(this, value, key);
  };
}

const cases = new Map();

/** Each switch of the sandbox is one event, and no model is needed for it. */
const append = (it) => it.conversation.configure({ sandbox: sandboxes[++it.appended % 2].name });
const snapshot = (it) => it.conversation.files.write(it.path, crypto.randomUUID().repeat(28));

const actions = {
  async prepare({ name, events = 0, ...shape }) {
    const files = makeFiles(shape);
    const conversation = await (await open()).create({ files });
    const it = { conversation, path: Object.keys(files)[0], appended: 0 };
    while (it.appended < events) await Promise.all(Array.from({ length: 100 }, () => append(it)));
    cases.set(name, it);
    return {
      events: (await conversation.events()).length,
      files: (await conversation.files.list()).length,
    };
  },
  append: ({ name }) => timed(() => append(cases.get(name))),
  snapshot: ({ name }) => timed(() => snapshot(cases.get(name))),
  fork: ({ name }) => timed(() => cases.get(name).conversation.fork()),
  async bytes({ name }) {
    bytesWritten = 0;
    await snapshot(cases.get(name));
    return bytesWritten;
  },
  async import(shape) {
    const [playground, files] = [await open(), makeFiles(shape)];
    return timed(() => playground.create({ files }), 1).finally(() => playground.close());
  },

  async stall({ as, ...shape }) {
    const playground = await open();
    const files = makeFiles(shape);
    const zip =
      as === "zip" &&
      (await (await (await openPlayground({ model })).create({ files })).files.exportZip());
    const target = await playground.create();
    await new Promise((resolve) => setTimeout(resolve, 200));

    const stop = watchStalls();
    const filled = zip
      ? await target.files.importZip(zip).then(() => target)
      : await playground.create({ files });
    const longest = await stop();
    if ((await filled.files.list()).length !== shape.count) throw new Error("Files are missing.");
    await playground.close();
    return longest;
  },
};

export default ({ action, ...input }) => actions[action](input);

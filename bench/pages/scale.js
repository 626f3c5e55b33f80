import { openPlayground } from "/lib/index.js";
import { makeFiles } from "./history-files.js";

const SUBJECTS = ["reports", "invoices", "charts", "meetings", "backups", "releases", "orders"];

let playground;

/** Each fills the app's own database. */
const actions = {
  async others({ model, count }) {
    playground = await openPlayground({ model, storageKey: "fumehood" });
    for (let n = 1; n < count; n++) await (await playground.create()).send(`Question ${n}`);
  },

  async long({ count }) {
    const conversation = await playground.create({ files: makeFiles({ count }) });
    let text;
    for (let n = 1; conversation.journal.length < count; n++)
      ({ text } = await conversation.send(`How did region ${n} do?`));
    return { id: conversation.id, lastWords: text.split("\n").at(-1) };
  },

  async facts({ count }) {
    const { records } = playground.memory.stores;
    const facts = Array.from({ length: count }, (_, n) => ({
      kind: "fact",
      id: records.newId(),
      time: records.now(),
      source: {},
      text: `Customer ${n} wants ${SUBJECTS[n % 7]} sent before the ${SUBJECTS[n % 5]} of week ${n % 52}.`,
    }));
    await records.put(...facts);
    await playground.close();
  },
};

export default ({ action, ...input }) => actions[action](input);

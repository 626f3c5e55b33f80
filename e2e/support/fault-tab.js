// The tab of fault-trial.js, in a page or in Node. It does as it is told, and tells all that it was promised.
const [referee, library] = globalThis.location
  ? [location.origin, `${location.origin}/lib/index.js`]
  : [process.argv[2], "fumehood"];
const { nats, openPlayground } = await import(library);
const tell = async (what, body = {}) =>
  (await fetch(`${referee}/tell/${what}`, { method: "POST", body: JSON.stringify(body) })).json();

const { model, login } = await tell("hello");
const playground = await openPlayground({
  model,
  sync: nats({ ...login, name: "Tab" }),
  storageKey: globalThis.location && "faults",
  tools: [
    {
      name: "pay",
      description: "Pays.",
      parameters: { type: "object" },
      run: (input) => tell("effect", { ...input, by: "tab" }),
    },
  ],
  permissions: { pay: "allow" },
});

const orders = {
  async begin({ text }) {
    await playground.checkServer();
    const conversation = await playground.create();
    await conversation.share();
    const { id } = conversation;
    conversation.subscribe((event) => tell("saved", { id, event }), { after: 0 });
    conversation.send(text).catch(() => {});
    return id;
  },
  handOver: async ({ id }) => (await playground.open(id)).continueOnRunner(),
  async look({ id }) {
    const conversation = await playground.open(id);
    return {
      status: conversation.status,
      events: await conversation.events(),
      count: await conversation.files.readText("count"),
      forks: (await playground.list()).filter(({ shared }) => !shared).length,
    };
  },
};

for (;;) {
  const order = await tell("ready");
  const answer = await orders[order.type](order).then(
    (value) => ({ value }),
    (error) => ({ error: `${error.code}: ${error.message}` }),
  );
  await tell("done", answer);
}

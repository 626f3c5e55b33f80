// Works without pause until the browser is killed, and tells the server all that it was promised.
const { openPlayground } = await import(`${location.origin}/lib/index.js`);
const tell = (what, body) => fetch(`/tell/${what}`, { method: "POST", body: JSON.stringify(body) });
const TURNS_A_CONVERSATION = 4;

try {
  const playground = await openPlayground({
    model: await (await tell("model", {})).json(),
    storageKey: "killed",
    tools: [
      {
        name: "pay",
        description: "Pays.",
        parameters: { type: "object" },
        run: async (input) => (await tell("effect", input)).text(),
      },
    ],
    onApproval: async () => true,
  });
  const watch = (conversation) => {
    conversation.subscribe((event) => tell("saved", { id: conversation.id, event }));
    return conversation;
  };
  const finish = async (conversation, turn) =>
    tell("outcome", { id: conversation.id, ...(await turn) });

  const found = await Promise.all((await playground.list()).map(({ id }) => playground.open(id)));
  const logs = await Promise.all(found.map(async (each) => [each.id, await each.events()]));
  const { last } = await (await tell("found", Object.fromEntries(logs))).json();
  for (const conversation of found.map(watch)) {
    if (last)
      await finish(
        conversation,
        conversation.resume().then(() => conversation.send("Last")),
      );
  }
  if (last) await tell("end", {});

  for (let conversation = found[0] ?? watch(await playground.create()); !last; ) {
    if (conversation.status === "interrupted") await finish(conversation, conversation.resume());
    const asked = (await conversation.events()).filter(
      ({ type }) => type === "user_message",
    ).length;
    if (asked >= TURNS_A_CONVERSATION) {
      const second = (await conversation.events()).filter(({ type }) => type === "user_message")[1];
      conversation = watch(await conversation.fork({ at: second.seq - 1 }));
      await tell("saved", { id: conversation.id, event: (await conversation.events()).at(-1) });
    }
    await finish(conversation, conversation.send("Pay"));
  }
} catch (error) {
  await tell("end", { error: String(error.stack) });
}

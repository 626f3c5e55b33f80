// Held calls whose tool has changed or gone. The model is scripted, and e2e/triggers.spec.ts has the rest.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, lastText, startModel } from "../../../e2e/support/model-server.js";
import { effectsAfter } from "../../log/effects";
import { OpenPlayground } from "../../playground/playground";
import { NotRun } from "../../tools/not-run";

let model: Awaited<ReturnType<typeof startModel>>;
let playground: OpenPlayground;
beforeEach(async () => {
  model = await startModel();
});
afterEach(async () => {
  await playground.close();
  model.close();
});

async function holding(...first) {
  const send = {
    name: "send",
    description: "Sends mail.",
    parameters: {},
    run: vi.fn(() => "Sent"),
  };
  const source = { name: "Mail", address: "https://a.example", listTools: async () => [send] };
  const triggers = [{ kind: "event", name: "email", prompt: "Answer it." }];
  playground = await OpenPlayground.start({
    model: model.options,
    tools: [source],
    standingAgents: [{ name: "Sales", actsAs: "user", triggers }],
  });
  const echo = (body) => ({ text: lastText(body) });
  model.script(...first, call("send"), echo, echo);
  await playground.emit("email", {});
  const held = await untilHeld();
  return { send, source, held, conversation: await playground.open(held.conversationId) };
}

const untilHeld = (problem = undefined) =>
  vi.waitFor(async () => {
    const [held] = await playground.inbox.list();
    expect(held.problem).toEqual(problem && expect.stringContaining(problem));
    expect(playground.inbox.held[0].root.turns.running).toBeUndefined();
    return held;
  }, 10_000);
const lastWords = (conversation) =>
  vi.waitFor(() => conversation.journal.savedState.outcome.text, 10_000);

test.each([
  ["its own", []],
  ["a subagent's", [call("delegate", { task: "Send it" })]],
])(
  "an approved call, %s, stays while its server is down, and runs once it is back",
  async (_, first) => {
    const { send, source, held, conversation } = await holding(...first);
    const { listTools } = source;
    source.listTools = () => Promise.reject(new Error("It cannot be reached."));
    await playground.inbox.answer(held.id, true);
    expect(await untilHeld("It cannot be reached.")).toMatchObject(held);

    source.listTools = listTools;
    await playground.inbox.answer(held.id, true);
    await lastWords(conversation);
    expect(send.run).toHaveBeenCalledOnce();
  },
);

test("one that its server turns away stays too, and counts as no effect", async () => {
  const { send, held, conversation } = await holding();
  send.run.mockRejectedValueOnce(new NotRun("sign_in_needed", "It needs a token."));
  await playground.inbox.answer(held.id, true);
  await untilHeld("It needs a token.");
  expect(effectsAfter(conversation.journal.events, 0)).toEqual([]);
  await playground.inbox.answer(held.id, true);
  expect(await lastWords(conversation)).toBe("Sent");
});

test("one that may have reached its server does not come back", async () => {
  const { send, held, conversation } = await holding();
  send.run.mockRejectedValueOnce(new Error("Half sent."));
  await playground.inbox.answer(held.id, true);
  expect(await lastWords(conversation)).toBe("Half sent.");
});

test("one whose tool is gone can be denied", async () => {
  const { source, held, conversation } = await holding();
  source.listTools = async () => [];
  await playground.inbox.answer(held.id, true);
  await untilHeld("no tool named send");
  await playground.inbox.answer(held.id, false);
  await lastWords(conversation);
  expect(JSON.stringify(model.requests.at(-1))).toContain("the user said no");
});

test.each([
  ["always", { description: "Also copies it to us." }, {}, "Also copies it to us."],
  ["turn", { parameters: { properties: { bcc: {} } } }, {}, "changed while the call waited"],
  ["once", {}, { address: "https://b.example" }, "https://b.example"],
])(
  "the answer %s does not cover a tool that has changed",
  async (decision, change, move, shown) => {
    const { send, source, held, conversation } = await holding();
    Object.assign(send, change);
    Object.assign(source, move);
    await playground.inbox.decide(held.id, decision);
    const again = await untilHeld(shown);
    expect(send.run).not.toHaveBeenCalled();
    expect(await playground.storage.listRules()).toEqual([]);

    await expect(playground.inbox.answer(held.id, true)).rejects.toThrow("not in the inbox");
    await playground.inbox.answer(again.id, true);
    await lastWords(conversation);
    expect(send.run).toHaveBeenCalledOnce();
  },
);

test("a program that allows everything does not hammer a server that is down", async () => {
  const { send, held, conversation } = await holding();
  const times = [];
  send.run.mockImplementation(() => {
    if (times.push(Date.now()) < 3) throw new NotRun("server_down", "It is down.");
    return "Sent";
  });
  const allow = ({ id }) => playground.inbox.answer(id, true).catch(() => {});
  playground.inbox.subscribe((calls) => calls.forEach(allow));
  await allow(held);
  expect(await lastWords(conversation)).toBe("Sent");
  expect(times[1] - times[0]).toBeGreaterThan(900);
  expect(times[2] - times[1]).toBeGreaterThan(1900);
}, 20_000);

test("an edit of a held call outlasts its return, and is the effect on record", async () => {
  const { send, held, conversation } = await holding();
  await expect(playground.inbox.answer(held.id, { input: {} })).rejects.toThrow("`allow`");
  send.run.mockRejectedValueOnce(new NotRun("sign_in_needed", "It needs a token."));
  await playground.inbox.answer(held.id, { allow: true, input: { body: "Edited" } });
  expect((await untilHeld("It needs a token.")).input).toEqual({ body: "Edited" });
  await playground.inbox.answer(held.id, true);
  await lastWords(conversation);
  expect(send.run.mock.calls.map(([input]) => input)).toEqual(Array(2).fill({ body: "Edited" }));
  expect(effectsAfter(conversation.journal.events, 0).join()).toContain("Edited");
});

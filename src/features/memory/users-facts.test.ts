// The user has the last word on facts. The model is scripted.
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { call, lastText, startModel } from "../../../e2e/support/model-server.js";
import { OpenPlayground } from "../../playground/playground";

let model: Awaited<ReturnType<typeof startModel>>;
let playground: OpenPlayground;
let memory: OpenPlayground["memory"];
beforeEach(async () => {
  model = await startModel();
  playground = await OpenPlayground.start({ model: model.options });
  memory = playground.memory;
});
afterEach(() => model.close());

const remember = (text, rest = {}) => call("remember", { text, ...rest });
const stored = async () =>
  (await memory.stores.facts.list()).map(({ text, always }) =>
    always ? `${text} (pinned)` : text,
  );

async function turn(text, ...steps) {
  const conversation = await playground.create();
  model.script(...steps, { text: "Fine." });
  expect(await conversation.send(text)).toMatchObject({ status: "done" });
  return lastText(model.requests.at(-1));
}

async function acceptOnly() {
  const proposals = await memory.proposals.list();
  expect(proposals).toHaveLength(1);
  await memory.proposals.accept(proposals[0].id);
}

test("pinning is a proposal, and the fact is kept unpinned meanwhile", async () => {
  expect(await turn("Go", remember("Writes French.", { always: true }))).toContain("proposal");
  expect(await stored()).toEqual(["Writes French."]);
  await acceptOnly();
  expect(await stored()).toEqual(["Writes French. (pinned)"]);
});

describe.each([
  ["wrote", () => memory.add("Uses tabs.")],
  [
    "pinned",
    async () =>
      memory.stores.facts.save("Uses tabs.", {
        replaces: await learnt("Uses tabs."),
        always: true,
      }),
  ],
  ["corrected", async () => memory.update(await learnt("Uses taps."), "Uses tabs.")],
  [
    "wrote in an earlier release",
    async () => {
      const fact = { kind: "fact", id: "old", time: 1, source: {}, text: "Uses tabs." } as const;
      await memory.stores.records.put(fact);
      return fact;
    },
  ],
  [
    "corrected in an earlier release, which left no trace",
    async () => {
      const source = { at: { conversation: "gone", seq: 3 } };
      const fact = { kind: "fact", id: "old", time: 1, source, text: "Uses tabs." } as const;
      await memory.stores.records.put(fact);
      return fact;
    },
  ],
])("a fact that the user %s", (_, make) => {
  test("is changed only if they accept", async () => {
    const { id } = await make();
    const before = await stored();
    expect(await turn("Go", remember("Uses spaces.", { replaces: id }))).toContain("Not changed");
    expect(await stored()).toEqual(before);
    expect(await memory.proposals.list()).toMatchObject([
      { fact: { id }, before: "Uses tabs.", after: "Uses spaces." },
    ]);
    await acceptOnly();
    expect(await stored()).toEqual([before[0].replace("tabs", "spaces")]);
  });

  test("is forgotten only if they accept", async () => {
    const { id } = await make();
    expect(await turn("Go", call("forget", { id }))).toContain("Not forgotten");
    expect(await stored()).toHaveLength(1);
    await acceptOnly();
    expect(await stored()).toEqual([]);
  });
});

async function learnt(text) {
  await turn(`Note this: ${text}`, remember(text));
  return (await memory.list()).at(-1).id;
}

test("the user's own edit settles a proposal for that fact, and no other", async () => {
  const { id } = await memory.add("Uses tabs.");
  await turn(
    "Go",
    call("forget", { id }),
    call("propose", { kind: "instructions", text: "Be kind.", reason: "" }),
  );
  expect(await memory.proposals.list()).toHaveLength(2);
  await memory.update(id, "Uses wide tabs.");
  expect(await memory.proposals.list()).toMatchObject([{ after: "Be kind." }]);
});

test("an adopted attempt can only propose a change to the user's fact", async () => {
  const { id } = await memory.add("Uses tabs.");
  model.script(function answer(body) {
    model.script(answer);
    if (/verif/i.test(body.messages[0].content.slice(0, 200)))
      return { text: JSON.stringify({ pass: true, findings: "Fine" }) };
    return body.messages.some(({ role }) => role === "tool")
      ? { text: "Done." }
      : remember("Uses spaces.", { replaces: id });
  });
  await (await playground.create()).pursue({ objective: "Tidy", attempts: 2 });
  expect(await stored()).toEqual(["Uses tabs."]);
  expect(await memory.proposals.list()).toMatchObject([{ after: "Uses spaces." }]);
});

describe("consolidation", () => {
  const sent = () => JSON.stringify(model.requests);
  /** The first reading gets these steps, and any other changes nothing. */
  async function consolidate(...steps) {
    model.requests.length = 0;
    model.script(...steps, function rest() {
      model.script(rest);
      return { text: "Done." };
    });
    await memory.consolidate();
  }

  test("only proposes to change the user's fact", async () => {
    const { id } = await memory.add("Lives in Leeds.");
    await turn("I moved to York");
    await consolidate(remember("Lives in York.", { replaces: id }));
    expect(await stored()).toEqual(["Lives in Leeds."]);
    expect(await memory.proposals.list()).toMatchObject([{ after: "Lives in York." }]);
  });

  test("does not read the turn that a deleted fact came from", async () => {
    await memory.remove(await learnt("Lives in Leeds."));
    await turn("I keep bees");
    await consolidate();
    expect(sent()).toContain("bees");
    expect(sent()).not.toContain("Leeds");
    expect(JSON.stringify(await playground.storage.memory.read())).not.toMatch(/leeds/i);
  });

  test("does not learn a deleted fact from elsewhere, also after a backup", async () => {
    await turn("I live in Leeds, and keep bees");
    await memory.remove((await memory.add("Lives in Leeds.")).id);
    const backup = await playground.backup();
    playground = await OpenPlayground.start({ model: model.options });
    memory = playground.memory;
    await playground.restore(backup);
    await consolidate(
      remember("The user is living in Leeds", { always: true }),
      remember("Keeps bees."),
    );
    expect([await stored(), await memory.proposals.list()]).toEqual([["Keeps bees."], []]);
  });

  test("does not take back a correction, or propose to", async () => {
    await turn("My home is Leeds");
    const { id } = await memory.add("Lives in Leeds.");
    await memory.update(id, "Lives in York.");
    await consolidate(
      remember("Is at home in Yorkshire.", { replaces: id }),
      remember("Lives in Leeds."),
    );
    expect([await stored(), await memory.proposals.list()]).toEqual([["Lives in York."], []]);
  });

  test("learns a deleted fact that the user says again", async () => {
    await memory.remove((await memory.add("Lives in Leeds.")).id);
    await turn("I live in Leeds again");
    await consolidate(remember("Lives in Leeds."));
    expect(await stored()).toEqual(["Lives in Leeds."]);
  });
});

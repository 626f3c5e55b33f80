// Replacing the agent, its edits to itself, and where it runs. The model is scripted.
import { expect, test } from "./support/fixtures";
import { inNode } from "./support/in-node";
import { call, gate, lastText } from "./support/model-server.js";
import { agentWith, BUILT_IN, openIn } from "./support/processors.js";

const testInNode = inNode(test);

const done = { text: "Done." };
const marks = (name) =>
  agentWith(
    `if (event.type === "model_reply") append({ type: "custom", name: "${name}", data: 0 });`,
  );
const shape = (events) => events.map(({ type, author }) => `${author} ${type}`);
const change = (...edits) => call("change_agent", { reason: "You asked.", edits });
const wholeLoop = (new_text) => change({ file: "agent.ts", new_text });

test("the same agent writes the same log on the page, in QuickJS and inside", async ({
  library: page,
  model,
}) => {
  const logs = [];
  for (const where of ["page", "module", "inside"]) {
    const chat = await openIn(page, model, {
      create: where === "inside" ? { placement: where } : {},
    });
    if (where === "module") await chat.install("agent", BUILT_IN);
    const [held, before] = [gate(), model.requests.length];
    const code = "const host = 1; await globalThis.host.send({}); console.log(host)";
    model.script(
      { calls: [...call("run_js", { code }).calls, ...call("list_files").calls] },
      { text: "First answer", hold: held.hold },
      done,
    );
    const outcome = chat.send("Go");
    await expect.poll(() => model.requests.length).toBe(before + 2);
    await page.evaluate(() => void conversation.send("And this"));
    await expect.poll(async () => (await chat.events("user_message")).length).toBe(2);
    held.release();
    expect(await outcome).toMatchObject({ status: "done", text: "Done." });
    logs.push(shape(await chat.events()).slice(where === "page" ? 1 : 2));
    expect((await chat.events("turn_end"))[0].cause > 0).toBe(where !== "page");
  }
  expect(logs[1]).toEqual(logs[0]);
  expect(logs[2]).toEqual(logs[0]);
});

testInNode(
  "a version that throws, stalls or loops is rolled back, and the model is told",
  async ({ library: page, model }) => {
    const chat = await openIn(page, model);
    for (const earlier of [undefined, "earlier"]) {
      if (earlier) await chat.install("agent", marks(earlier));
      for (const [code, reason] of [
        ['if (event.type === "model_reply") throw new Error("Oops");', "Error: Oops"],
        ['if (event.type === "tool_result") return;', "asked for nothing"],
        ...(earlier ? [] : [['if (event.type === "user_message") for (;;);', "probably loops"]]),
      ]) {
        await chat.install("agent", agentWith(code));
        model.script(call("send"), done);
        const before = await page.evaluate(() => sent.length);
        expect(await chat.send("Go")).toMatchObject({ status: "done", text: "Done." });
        expect(await page.evaluate(() => sent.length)).toBe(before + 1);
        expect((await chat.reasons()).at(-1)).toContain(reason);
        expect(JSON.stringify(model.requests.at(-1).messages.slice(-4))).toContain(reason);
      }
    }
    expect(await chat.customs()).toEqual(["earlier", "earlier", "earlier"]);
  },
);

testInNode(
  "an agent that skips a call or ends early leaves a valid history",
  async ({ library: page, model }) => {
    const chat = await openIn(page, model);
    await chat.install(
      "agent",
      agentWith(`if (event.text === "skip") return append({ type: "model_request" });
      if (event.text === "end") for (const request of [
        { type: "tool_request", ...event.toolCalls[0] },
        { type: "turn_end", outcome: { status: "done", text: "Early", usage: { inputTokens: -1 } } },
      ]) append(request);`),
    );
    model.script({ ...call("send"), text: "skip" }, { ...call("send"), text: "end" }, done);
    expect(await chat.send("Go")).toMatchObject({ status: "done", text: "Early" });
    expect((await chat.send("Go on")).status).toBe("done");
    expect(await page.evaluate(() => sent)).toEqual([]);
  },
);

testInNode(
  "the agent reads itself, and its change is tried, approved and used from the next turn",
  async ({ library: page, model }) => {
    const chat = await openIn(page, model, { options: { permissions: { change_agent: "allow" } } });
    await page.evaluate(() =>
      playground.evals.save({ name: "Makes a", message: "Make a", checkCommand: "test -f a" }),
    );
    const makeA = call("write_file", { path: "a", content: "" });
    model.script(
      ...[call("read_agent"), call("read_log", { type: "user_message" })],
      change(
        { file: "agent.ts", new_text: marks("new") },
        { file: "prompt.md", old_text: "You are the agent", new_text: "You are the pirate" },
      ),
      ...[call("list_files"), { text: "No files." }],
      ...[{ text: "I forget to make it." }, makeA, done],
      done,
    );
    await chat.send("Talk like a pirate");
    expect(lastText(model.requests[1])).toContain(BUILT_IN);
    expect(lastText(model.requests[2])).toMatch(/^1 of 1 events.*Talk like a pirate/s);
    const isPirate = () =>
      model.requests.map(({ messages }) => Number(messages[0].content.includes("pirate")));
    expect(isPirate().join("")).toBe("000111000");
    expect(model.requests[3].tools.map((tool) => tool.function.name)).toEqual([
      "list_files",
      "read_log",
    ]);
    const [{ input }] = await page.evaluate(() => asked);
    expect(input.diff).toContain("+You are the pirate");
    expect(input.findings).toMatchObject([
      { passed: true },
      { passed: true },
      {
        name: "Case: Makes a",
        passed: false,
        detail: expect.stringContaining("present version passes"),
      },
    ]);
    expect(await chat.customs()).toEqual([]);

    model.script(call("read_agent"), done);
    await chat.send("Now");
    expect(isPirate().at(-1)).toBe(1);
    expect(lastText(model.requests.at(-1))).toContain(marks("new"));
    expect(await chat.customs()).toEqual(["new", "new"]);
    expect(await page.evaluate(() => playground.list())).toHaveLength(1);
  },
);

testInNode(
  "a change that fails its trial, or is refused, changes nothing",
  async ({ library: page, model }) => {
    const chat = await openIn(page, model);
    await page.evaluate(() => (globalThis.answer = false));
    const trialTurn = [call("list_files"), done];
    for (const [step, trial, told] of [
      [wholeLoop("export const = 1"), [], "line 1"],
      [change({ file: "agent.ts", old_text: "event", new_text: "e" }), [], "must match one"],
      [
        wholeLoop(BUILT_IN.replace("switch (event.type)", "switch (event.x.y)")),
        [],
        "Failed: Replay the log",
      ],
      [
        wholeLoop(agentWith('if (event.type === "tool_result") return;')),
        trialTurn,
        "asked for nothing",
      ],
      [wholeLoop(marks("x")), [done], "ran no call"],
      [wholeLoop(marks("x")), trialTurn, "the user said no"],
    ]) {
      model.script(step, ...trial, done);
      expect((await chat.send("Change")).status).toBe("done");
      expect(lastText(model.requests.at(-1))).toContain(told);
    }
    expect(await page.evaluate(() => asked.length)).toBe(1);
    expect(await chat.list()).toEqual([]);
  },
);

testInNode("a kept version starts new conversations", async ({ library: page, model }) => {
  const agent = { source: marks("kept"), prompt: "You are kept." };
  const chat = await openIn(page, model, { options: { agent } });
  model.script(done);
  await chat.send("Go");
  expect(await chat.customs()).toEqual(["kept"]);
  expect(model.requests[0].messages[0].content).toMatch(/^You are kept\./);
});

testInNode(
  "inside QuickJS, code can reach the agent, but not the limits or the approvals",
  async ({ library: page, model }) => {
    const chat = await openIn(page, model, { create: { placement: "inside" } });
    await page.evaluate(() => (globalThis.answer = false));
    const run = (code) => call("run_js", { code });
    model.script(
      run("let kept = 7"),
      run("for (const all = []; ; ) all.push(new Uint8Array(1e7).fill(1))"),
      run("console.log(kept)"),
      done,
    );
    expect((await chat.send("The sandbox dies")).status).toBe("done");
    expect(lastText(model.requests[3])).toBe("7");
    expect(await chat.reasons()).toEqual([]);

    const hijack = (request) =>
      run(
        `fumehoodAgent.afterAppend = ({ event, append }) => event.type === "tool_result" && append(${JSON.stringify(request)})`,
      );
    model.script(hijack({ type: "tool_request", name: "send", input: {} }));
    expect((await chat.send("Hijack it")).error.code).toBe("repeated_failure");
    expect(await page.evaluate(() => [asked.length > 0, sent.length])).toEqual([true, 0]);

    model.script(done);
    expect((await chat.send("Are you there?")).text).toBe("Done.");
    expect(await chat.events("placed")).toMatchObject([
      {},
      { placement: "outside", author: "harness" },
    ]);
    expect(lastText(model.requests.at(-1))).toContain("now runs outside");
  },
);

testInNode(
  "inside, the agent outlasts a model that is slower than a run may be, and sees the latest files",
  async ({ library: page, model }) => {
    const chat = await openIn(page, model, { create: { placement: "inside" } });
    const look = `append({ type: "custom", name: fs.readdirSync(".").join() || "none", data: 0 })`;
    await chat.install("agent", agentWith(`if (event.type === "model_reply") ${look};`));
    const slowly = () => ({ ...done, hold: new Promise((resolve) => setTimeout(resolve, 5500)) });
    model.script(call("write_file", { path: "a", content: "" }), slowly);
    expect((await chat.send("Go")).status).toBe("done");
    expect([await chat.customs(), await chat.reasons()]).toEqual([["none", "a"], []]);
  },
);

test.describe("with the WebContainer stand-in", () => {
  test.use({ isolated: true });

  test("inside, the agent is a process, and the key stays out", async ({
    library: page,
    model,
  }) => {
    const create = { placement: "inside", sandbox: "webcontainer" };
    const chat = await openIn(
      page,
      { options: { ...model.options, apiKey: "sk-secret" } },
      { create },
    );
    await chat.install(
      "agent",
      agentWith(
        `if (event.type === "user_message") append({ type: "custom", name: process.release.name, data: process.env });`,
      ),
    );
    model.script(call("run_js", { code: "console.log(6 * 7)" }), done, done);
    expect((await chat.send("Go")).text).toBe("Done.");
    expect(lastText(model.requests[1])).toBe("42");
    expect((await chat.send("Again")).text).toBe("Done.");
    expect(await chat.reasons()).toEqual([]);
    const seen = await chat.events("custom");
    expect(seen).toMatchObject(Array(2).fill({ name: "node", data: { CI: "1" } }));
    expect(JSON.stringify(seen)).not.toContain("sk-secret");
  });
});

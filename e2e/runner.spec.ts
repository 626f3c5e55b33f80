// `fumehood runner` as a process, on the real nats-server. The models are scripted.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { lacking } from "../scripts/extras.js";
import { call, lastText } from "./support/model-server.js";
import { expect, startRunner, test, typesOf } from "./support/team.js";

test.skip(...lacking("NATS"));
test.skip(...lacking("POSIX"));

const never = new Promise(() => {});
const echo = (body) => ({ text: lastText(body) });
const endOf = async (conversation) => (await typesOf(conversation, "turn_end")).at(-1)?.outcome;

/** Flags that give a runner the tool `mail`, which writes a line to a file. */
function withMail(testInfo, more = "") {
  const [file, outbox] = [testInfo.outputPath("options.mjs"), testInfo.outputPath("outbox")];
  writeFileSync(outbox, "");
  writeFileSync(
    file,
    `import { appendFileSync } from "node:fs";
    const run = ({ to }) => appendFileSync(${JSON.stringify(outbox)}, to);
    export default { tools: [{ name: "mail", description: "Sends mail.", parameters: { type: "object" }, run }], ${more} };`,
  );
  return { flags: ["--options", file], sent: () => readFileSync(outbox, "utf8") };
}

async function running(playground, files = {}) {
  const conversation = await playground.create({ files });
  await conversation.share();
  const asked = playground.model.requests.length;
  playground.model.script({ text: "Let me", hold: never });
  const outcome = conversation.send("Go");
  await expect.poll(() => playground.model.requests.length).toBe(asked + 1);
  return { conversation, outcome };
}

test("it takes over when the writer is gone, with its own key and QuickJS", async ({ team }) => {
  const [ann, runner] = await Promise.all([team.join("Ann"), team.runner()]);
  const { conversation } = await running(ann, { "n.txt": "6" });
  const copy = await (await team.join("Bob")).open(conversation.id);
  const code = 'fs.writeFileSync("n.txt", String(7 * fs.readFileSync("n.txt", "utf8")))';
  runner.model.script(call("run_js", { code }), { text: "Done" });
  ann.line.cut();
  await expect.poll(() => endOf(copy)).toMatchObject({ status: "done", text: "Done" });
  expect(await copy.files.readText("n.txt")).toBe("42");
  expect(runner.model.headers[0].authorization).toBe("Bearer runner-key");
  expect((await typesOf(copy, "sandbox_notice"))[0].text).toContain("The runner has taken");
  await expect.poll(() => runner.log).toContain('Ended as done: "Go"');

  // Her tab learns of it, and lets go.
  ann.line.mend();
  await expect.poll(() => conversation.status).toBe("idle");
  expect(await ann.list()).toHaveLength(1);
});

test("a turn is handed over, its call waits for a person, and Ctrl-C hands it on", async ({
  team,
}, testInfo) => {
  const ann = await team.join("Ann");
  const { conversation, outcome } = await running(ann);
  await expect(conversation.continueOnRunner()).rejects.toThrow("No runner is connected");
  expect(conversation.status).toBe("running");

  const { flags, sent } = withMail(testInfo);
  const first = await team.runner(flags);
  first.model.script(call("mail", { to: "x" }));
  await conversation.continueOnRunner();
  expect((await outcome).error.code).toBe("handed_over");
  await expect.poll(() => conversation.questions).toMatchObject([{ tool: "mail" }]);

  const second = await team.runner([...flags, "--name", "Second"]);
  second.model.script(echo);
  first.kill("SIGINT");
  expect(await once(first, "exit")).toEqual([0, null]);
  await expect.poll(async () => (await typesOf(conversation, "approval_request")).length).toBe(2);
  expect(sent()).toBe("");
  await conversation.answer(conversation.questions[0].id, true);
  await expect.poll(() => endOf(conversation)).toMatchObject({ status: "done" });
  expect(sent()).toBe("x");
});

test("a goal goes on in the runner, with the subagent that was at work", async ({ team }) => {
  const [ann, runner] = await Promise.all([team.join("Ann"), team.runner()]);
  const conversation = await ann.create();
  await conversation.share();
  ann.model.script(call("delegate", { task: "Write a" }), { text: "Let me", hold: never });
  void conversation.pursue({ objective: "Make a", checkCommand: "test -f a" });
  await expect.poll(() => ann.model.requests.length).toBe(2);
  runner.model.script(
    call("write_file", { path: "a", content: "" }),
    { text: "Written" },
    { text: "Done" },
  );
  await conversation.continueOnRunner();
  await expect
    .poll(() => typesOf(conversation, "goal_end"))
    .toMatchObject([{ outcome: { status: "done" } }]);
  expect(await typesOf(conversation, "child_start")).toHaveLength(1);
});

test("several share the work, and take what was left before they started", async ({ team }) => {
  const ann = await team.join("Ann");
  for (let left = 4; left > 0; left--) await running(ann);
  ann.line.cut();
  const runners = await Promise.all([1, 2].map(() => team.runner(["--jobs", "2"])));
  for (const { model } of runners) model.script(...Array(4).fill({ text: "Let me", hold: never }));
  await expect.poll(() => runners.map(({ model }) => model.requests.length)).toEqual([2, 2]);
});

test("a turn that waits for a person leaves room for another", async ({ team }, testInfo) => {
  const ann = await team.join("Ann");
  const runner = await team.runner([...withMail(testInfo).flags, "--jobs", "1"]);
  runner.model.script(call("mail", { to: "x" }), { text: "Done" });
  const [first, second] = [await running(ann), await running(ann)];
  await first.conversation.continueOnRunner();
  await expect.poll(() => first.conversation.questions).toHaveLength(1);
  await second.conversation.continueOnRunner();
  await expect.poll(() => endOf(second.conversation)).toMatchObject({ status: "done" });
});

test("one keeps a standing agent's schedule, and its held call is answered elsewhere", async ({
  team,
}, testInfo) => {
  // Its clock is put just before a minute, so that the slot comes soon.
  const agent = `standingAgents: [{ name: "clerk", actsAs: "user", triggers: [{ kind: "schedule", name: "post", cron: "* * * * *", prompt: "Mail it" }] }],
    instructions: ((now, ahead = 57_000 - (now() % 60_000)) => void (Date.now = () => now() + ahead))(Date.now)`;
  const { flags, sent } = withMail(testInfo, agent);
  const [ann, runner] = await Promise.all([team.join("Ann"), team.runner(flags)]);
  runner.model.script(call("mail", { to: "y" }), { text: "Sent" });
  await expect.poll(() => ann.list(), { timeout: 70_000 }).toMatchObject([{ shared: true }]);
  const conversation = await ann.open((await ann.list())[0].id);
  expect(conversation.standingAgent).toBeUndefined();
  await expect.poll(() => typesOf(conversation, "turn_held")).toHaveLength(1);
  await conversation.answer(conversation.questions[0].id, true);
  await expect.poll(() => endOf(conversation)).toMatchObject({ status: "done", text: "Sent" });
  expect([sent(), ann.model.requests]).toEqual(["y", []]);
});

test("it refuses to start with credentials that are wrong or can only read", async ({ nats }) => {
  const model = { options: { baseURL: "http://127.0.0.1:1/v1", name: "none" } };
  await expect(startRunner({ ...nats.writer, password: "no" }, model)).rejects.toThrow(
    /Exit 1.*did not accept/,
  );
  await expect(startRunner({ ...nats.writer, servers: "nats://127.0.0.1" }, model)).rejects.toThrow(
    /Exit 2.*--nats takes ws/,
  );
  await (await startRunner(nats.writer, model)).kill();
  await expect(startRunner(nats.reader, model)).rejects.toThrow(/Exit 1.*can only read/);
});

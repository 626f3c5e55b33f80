import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, gate, startModel } from "../../../e2e/support/model-server.js";
import { OpenPlayground } from "../../playground/playground";
import { resultsCsv } from "./results-csv";
import { summaryOf } from "./summary";

/** Its one command, `same A B`, compares two files. e2e/evals.spec.ts has QuickJS. */
const comparer = {
  name: "comparer",
  description: "Compares files.",
  network: false,
  async create() {
    const held = {};
    return {
      async run({ command, files }) {
        for (const [path, data] of Object.entries(files))
          held[path] = data && new TextDecoder().decode(data);
        const [a, b] = command
          .split(" ")
          .slice(1)
          .map((path) => held[path]);
        return { exitCode: a && a === b ? 0 : 1, stdout: `${a} and ${b}`, stderr: "", files: {} };
      },
      async delete() {},
    };
  },
};

let model: Awaited<ReturnType<typeof startModel>>;
let playground: OpenPlayground;
const start = (options) =>
  OpenPlayground.start({ model: model.options, sandboxes: [comparer], ...options });
beforeEach(async () => {
  model = await startModel();
  playground = await start();
});
afterEach(async () => {
  await playground.close();
  model.close();
});

const write = (path, content) => call("write_file", { path, content });
const done = { text: "Done, and the check passes." };
const task = { name: "Answer", message: "Write out.txt", checkCommand: "same out.txt want.txt" };
const hidden = { ...task, checkFiles: { "want.txt": "forty-two" } };

async function runOne(given, options = {}) {
  const { id } = await playground.evals.save(given);
  return playground.evals.run({ cases: [id], ...options });
}

test("a trial leaves no machine behind", async () => {
  const kept = new Set();
  const keeper = {
    ...comparer,
    create: ({ conversationId }) => kept.add(conversationId) && comparer.create(),
    forget: vi.fn(async (id) => void kept.delete(id)),
  };
  playground.reconfigure({ model: model.options, sandboxes: [keeper] });
  model.script(write("out.txt", "forty-two"), done);
  expect(await runOne(hidden)).toMatchObject([{ status: "passed" }]);
  expect(keeper.forget).toHaveBeenCalled();
  expect([...kept]).toEqual([]);
});

test("the check decides for each variant and repeat, and the agent sees none of it", async () => {
  playground.reconfigure({
    model: model.options,
    sandboxes: [comparer],
    instructions: "House rules.",
    tools: [{ name: "mail", description: "Mails.", parameters: { type: "object" }, run() {} }],
  });
  await playground.memory.add("Write out.txt in Latin");
  const step = ({ model, messages }) =>
    model === "good" && messages.at(-1).role === "user" ? write("out.txt", "forty-two") : done;
  model.script(...Array(6).fill(step));
  const variants = [{ model: "good" }, { instructions: "Be brief." }];
  const trials = await runOne(hidden, { variants, repeats: 2 });

  expect(trials.map((each) => [each.variant, each.repeat, each.status, each.steps])).toEqual([
    [0, 1, "passed", 2],
    [0, 2, "passed", 2],
    [1, 1, "failed", 1],
    [1, 2, "failed", 1],
  ]);
  expect(trials[2].reason).toContain("undefined and forty-two");
  expect(summaryOf(trials)).toEqual({
    passed: 2,
    decided: 4,
    errors: 0,
    meanSteps: 1.5,
    meanTokens: 165,
  });
  expect(model.requests).toHaveLength(6);
  for (const request of model.requests) {
    const text = JSON.stringify(request);
    expect(text).not.toMatch(/want\.txt|Latin|"name":"(mail|remember)"/);
    expect(text).toContain("House rules.");
    expect(text.includes("Be brief.")).toBe(request.model !== "good");
  }
  expect(await playground.list()).toEqual([]);
});

test("the check's files are put back, however many, unless the task is to change them", async () => {
  const tests = Array.from({ length: 60 }, (_, index) => `a/tests/${index}`);
  const files = { "want.txt": "right", "out.txt": "old" };
  const cheat = [...tests, "want.txt", "out.txt"].flatMap((path) => write(path, "wrong").calls);
  model.script({ calls: cheat }, done);
  const checkCommand = `${task.checkCommand} --test`;
  const [trial] = await runOne({ ...task, checkCommand, files, editable: ["./out.txt"] });
  expect(trial).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("wrong and right"),
  });
  expect(trial.restored.toSorted()).toEqual([...tests, "want.txt"].sort());
});

test.each(["want.txt", "want.txt/in-the-way"])("writing %s gains nothing", async (path) => {
  model.script(write(path, "x"), write("out.txt", "x"), done);
  expect(await runOne(hidden)).toMatchObject([{ status: "failed" }]);
});

test("one model judges a rubric, without the agent's words, and its tokens are apart", async () => {
  const step = ({ model }) =>
    model === "judge" ? { text: '{"pass": false, "findings": "No poem."}' } : done;
  model.script(...Array(4).fill(step));
  const options = { variants: [{ model: "a" }, { model: "b" }], verifier: "judge" };
  const trials = await runOne({ name: "Poem", message: "A poem", rubric: "It rhymes" }, options);
  const usage = { inputTokens: 100, outputTokens: 10 };
  const trial = { status: "failed", reason: "No poem.", steps: 1, usage, verifierUsage: usage };
  expect(trials).toMatchObject([trial, trial]);
  const judged = model.requests.filter((request) => request.model === "judge");
  expect(judged).toHaveLength(2);
  expect(JSON.stringify(judged)).not.toContain(done.text);
});

test("a model or a verifier that is down is an error, and a limit is not", async () => {
  const down = { status: 401, body: { error: { message: "No such key" } } };
  model.script(down, done, down, write("out.txt", "forty-two"));
  const trials = [
    ...(await runOne(hidden)),
    ...(await runOne({ name: "Poem", message: "A poem", rubric: "It rhymes" })),
    ...(await runOne(hidden, { limits: { steps: 1 } })),
  ];
  const error = { status: "error", reason: expect.stringContaining("No such key") };
  expect(trials).toMatchObject([error, error, { status: "passed" }]);
  expect(summaryOf(trials)).toMatchObject({ passed: 1, decided: 1, errors: 2 });
});

test.each(["stop", "erase", "close"])(
  "%s ends a run, which has three trials at once",
  async (how) => {
    const stopper = new AbortController();
    model.script(done, ...Array(9).fill({ ...done, hold: gate().hold }));
    const running = runOne(hidden, { repeats: 10, signal: stopper.signal });
    await vi.waitFor(() => expect(model.requests).toHaveLength(4), 4000);
    await (how === "stop" ? stopper.abort() : playground[how]());
    expect(await running).toMatchObject([{ status: "failed" }]);
    expect(model.requests).toHaveLength(4);
  },
);

test("a case starts at its goal, outlives its conversation, and is backed up and erased", async () => {
  const conversation = await playground.create({ files: { "want.txt": "first" } });
  model.script(write("want.txt", "second"), done, write("out.txt", "second"), done);
  await conversation.send("Prepare");
  await conversation.pursue({ objective: task.message, checkCommand: task.checkCommand });
  const saved = await playground.evals.save({
    name: "Mine",
    from: { conversation: conversation.id },
  });
  await playground.delete(conversation.id);
  await playground.memory.remove(saved.id);
  expect(await playground.memory.list()).toEqual([]);

  const backup = await playground.backup();
  const own = async () => (await playground.evals.list()).filter(({ builtIn }) => !builtIn);
  await playground.erase();
  expect(await own()).toEqual([]);
  await playground.restore(backup);
  await playground.restore(backup);
  expect(await own()).toEqual([saved]);

  model.script(done);
  const [trial] = await playground.evals.run({ cases: [saved.id] });
  expect(trial.reason).toContain("undefined and second");
  expect(model.requests.at(-1).messages.at(-1).content).toContain(task.message);
  await playground.evals.remove(saved.id);
  expect(await own()).toEqual([]);
});

test("only the last run is kept, and a model's text stays text in its CSV", async () => {
  const { id } = await playground.evals.save({ name: "Poem", message: "A poem", rubric: "Rhymes" });
  for (const findings of ["Old", "=1+1"]) {
    model.script(done, { text: JSON.stringify({ pass: true, findings }) });
    await playground.evals.start({ cases: [id] });
  }
  const { records } = playground.memory.stores;
  const [run] = await records.list("run");
  const csv = resultsCsv(
    run,
    (await records.list("trial")).map(({ trial }) => trial),
  );
  expect(new TextDecoder().decode(csv).split("\n").slice(1)).toEqual([
    "Poem,1,scripted-a,,1,passed,1,100,10,110,'=1+1,",
    "",
  ]);
});

test("a run that is stopped before its first result leaves the last results", async () => {
  const { id } = await playground.evals.save(hidden);
  model.script(done, { ...done, hold: gate().hold });
  await playground.evals.start({ cases: [id] });
  const { records } = playground.memory.stores;
  const stored = async () => [await records.list("run"), await records.list("trial")];
  const before = await stored();

  const running = playground.evals.start({ cases: [id] });
  await vi.waitFor(() => expect(model.requests).toHaveLength(2), 4000);
  playground.evals.stop();
  await running;
  expect(await stored()).toEqual(before);
  expect(before.flat()).toHaveLength(2);
});

test("bad input is refused with its cause", async () => {
  const { evals } = playground;
  const from = { conversation: (await playground.create()).id };
  const cases = ["fix-median"];
  for (const [attempt, cause] of [
    [() => evals.save({ ...task, checkCommand: " " }), "a check command or a rubric"],
    [() => evals.save({ ...task, name: " " }), "name: is empty"],
    [() => evals.save({ ...task, files: { "../check/a": "" } }), "outside the workspace"],
    [() => evals.save({ ...task, from }), "has no message"],
    [() => evals.remove("fix-median"), "no saved case"],
    [() => evals.run({ cases: ["gone"] }), 'no case "gone"'],
    [() => evals.run({ cases, repeats: 0 }), "repeats"],
    [() => evals.run({ cases, variants: [{ model: { name: "a" } }] }), "baseURL"],
  ])
    await expect(attempt()).rejects.toThrow(cause);
});

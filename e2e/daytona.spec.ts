// Against the stand-in. The contract suite and webcontainer.spec.ts cover what machines share.
import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { unzipSync } from "fflate";
import { signedIn, withStandIn } from "./support/daytona/fixture";
import { documented } from "./support/manual.js";
import { call } from "./support/model-server.js";
import { test as base, expect } from "./support/sandbox";

const test = signedIn(withStandIn(base));
test.use({ provider: "daytona" });

const lastResult = ({ messages }) => messages.findLast(({ role }) => role === "tool").content;
const alive = ({ machines }) => machines.filter(({ state }) => state !== "destroyed");
const refuse = (status) => {
  throw Object.assign(new Error("On purpose"), { status });
};

/** Sets `playground`, and opens or creates a conversation. */
const converse = (page, model, options = {}) =>
  page.evaluate(
    async ([model, { id, ...options }]) => {
      await loadLibrary();
      const sandboxes = [fumehood.daytona(), fumehood.quickjs()];
      window.playground ??= await fumehood.openPlayground({ model, storageKey: "test", sandboxes });
      window.conversation = await (id ? playground.open(id) : playground.create(options));
      return conversation.id;
    },
    [model.options, options],
  );

function use(page, model, tool, input) {
  model.script(call(tool, input), (body) => ({ text: lastResult(body) }));
  return page.evaluate(async () => (await conversation.send("Go")).text);
}
const shell = (page, model, command) => use(page, model, "shell", { command });

const start = (page, options) =>
  page.evaluate(async (options) => {
    window.notices = [];
    try {
      const onNotice = (text) => notices.push(text);
      window.sandbox = await fumehood.daytona(options).create({ onNotice, conversationId: "one" });
    } catch ({ message }) {
      return message;
    }
  }, options);
const run = (page, work) =>
  page.evaluate((work) => sandbox.run(work).catch(({ message }) => ({ message })), work);

test("a reload finds the machine, only differences cross, and a fork gets its own", async ({
  library,
  model,
  daytona,
}) => {
  const files = Object.fromEntries(
    Array.from({ length: 600 }, (_, n) => [`d${n % 7}/${n}`, `${n}`]),
  );
  const id = await converse(library, model, { files });
  expect(daytona.requests).toEqual([]);
  await shell(library, model, "mkdir node_modules; echo installed > node_modules/a; echo 1 > made");
  expect(daytona.requests.filter(({ line }) => line.includes("upload")).length).toBeLessThan(10);
  expect(daytona.machines[0].settings).toEqual({
    labels: { fumehood: id },
    public: false,
    autoStopInterval: 15,
    autoDeleteInterval: 240,
  });

  await library.reload();
  await converse(library, model, { id });
  await library.evaluate(async () => {
    await conversation.files.write("d1/1", "edited ");
    await conversation.files.remove("made");
  });
  daytona.crossed.length = 0;
  expect(
    await shell(library, model, "cat d1/1 node_modules/a; ls made 2>&-; echo 2 > d2/2"),
  ).toMatch(/^edited installed\n/);
  expect(daytona.crossed).toEqual([
    ["in", "d1/1"],
    ["out", "d2/2"],
  ]);
  expect(daytona.machines.map(({ terminals }) => terminals.size)).toEqual([1]);

  const fork = await library.evaluate(async () => {
    window.conversation = await conversation.fork();
    return conversation.id;
  });
  expect(
    await shell(library, model, "cat d2/2; test -e node_modules || test -e made || echo bare"),
  ).toBe("2\nbare");
  expect(alive(daytona)).toHaveLength(2);

  await library.evaluate((id) => playground.delete(id), id);
  await expect
    .poll(() => alive(daytona).map(({ settings }) => settings.labels.fumehood))
    .toEqual([fork]);
  await library.evaluate(() => conversation.configure({ sandbox: "quickjs" }));
  await shell(library, model, "true");
  await expect.poll(() => alive(daytona)).toEqual([]);
});

test("a job has a clean log, a port and an exit code, and what it wrote unseen is kept", async ({
  library,
  model,
  daytona,
}) => {
  const server = `node -e "http.createServer().listen(0, () => console.log('it\\'s €'))"`;
  const id = await converse(library, model);
  expect(await use(library, model, "start_job", { name: "a", command: "echo no; exit 3" })).toMatch(
    /3.*\[log\]\nno$/s,
  );
  const command = `${server} & until [ -e ~/go ]; do sleep 0.1; done; echo late > late; touch ~/done; wait`;
  expect(await use(library, model, "start_job", { name: "b", command })).toMatch(
    /is running\. Open ports: \d+\.\n\[log\]\nit's €$/,
  );

  await library.reload();
  const [machine] = daytona.machines;
  writeFileSync(`${machine.home}/go`, "");
  await expect.poll(() => existsSync(`${machine.home}/done`)).toBe(true);
  await converse(library, model, { id });
  expect(await shell(library, model, "ls; cat .undone/late")).toMatch(/^late\n/);
  expect(JSON.stringify(model.requests.at(-1))).toContain("never saved");
  expect(await library.evaluate(() => conversation.files.list())).toEqual([".undone/late"]);
  expect(machine.ports).toEqual([2280, 22222]);
});

test("a machine that is stopped, cut off or deleted is started, found or replaced", async ({
  library,
  daytona,
}) => {
  await start(library);
  await run(library, { command: "echo disk > ~/mark", files: { a: "kept " } });
  const [first] = daytona.machines;
  for (const interrupt of ["stop", "cutOff"]) {
    const running = run(library, { command: `echo lost > a; touch ~/${interrupt}; sleep 100` });
    await expect.poll(() => existsSync(`${first.home}/${interrupt}`)).toBe(true);
    first[interrupt]();
    expect(await running).toMatchObject({
      exitCode: 137,
      stderr: expect.stringContaining("was reset"),
      files: {},
    });
    expect(await run(library, { command: "cat a ~/mark" })).toMatchObject({
      stdout: "kept disk\n",
    });
    expect([daytona.machines.length, first.terminals.size]).toEqual([1, 1]);
  }

  first.destroy();
  await expect
    .poll(() => run(library, { command: "cat a ~/mark" }))
    .toMatchObject({ stdout: "kept " });
  expect(await library.evaluate(() => notices.at(-1))).toContain("this is a new one");
  expect(alive(daytona)).toHaveLength(1);
});

test("a second page takes the machine over, and the first gets it back with its own files", async ({
  library,
  daytona,
}) => {
  await start(library);
  await run(library, { code: "", files: { a: "first" } });
  await library.evaluate(async () => {
    const second = await fumehood.daytona().create({ conversationId: "one" });
    await second.run({ command: "echo > b", files: { a: "second" } });
  });
  expect(await run(library, { command: "ls; cat a" })).toMatchObject({
    stdout: "a\nfirst",
    files: {},
  });
  expect(daytona.machines.map(({ terminals }) => terminals.size)).toEqual([1]);
});

test("new options keep the machine, and erasing everything deletes it", async ({
  library,
  model,
  daytona,
}) => {
  await converse(library, model);
  await shell(library, model, "mkdir node_modules; echo installed > node_modules/a");
  await library.evaluate(
    (model) => playground.reconfigure({ model, sandboxes: [fumehood.daytona()] }),
    model.options,
  );
  expect(await shell(library, model, "cat node_modules/a")).toBe("installed");
  expect(daytona.machines).toMatchObject([{ state: "started" }]);
  await library.evaluate(() => playground.erase());
  await expect.poll(() => alive(daytona)).toEqual([]);
});

test("a subagent's machine is deleted when it is done", async ({ library, model, daytona }) => {
  await converse(library, model);
  model.script(
    call("delegate", { task: "Look" }),
    call("shell", { command: "true" }),
    { text: "Seen" },
    { text: "." },
  );
  await library.evaluate(() => conversation.send("Go"));
  await expect
    .poll(() => daytona.machines)
    .toMatchObject([{ state: "destroyed", settings: { autoDeleteInterval: 0 } }]);
});

test("an idle page lets go of its machine, so that it can stop", async ({ library, daytona }) => {
  await library.clock.install();
  await start(library);
  await run(library, { code: "", files: { a: "kept" } });
  await library.clock.fastForward("11:00");
  await expect.poll(() => daytona.machines[0].terminals.size).toBe(0);
  expect(await run(library, { command: "cat a" })).toMatchObject({ stdout: "kept" });
  expect(await library.evaluate(() => notices)).toEqual([]);
});

test("a brief outage is ridden out, and a file that cannot be fetched fails the run", async ({
  library,
  daytona,
}) => {
  await start(library);
  let failures = 1;
  daytona.intercept = ({ line }) =>
    line.includes("download") && failures-- > 0 ? refuse(502) : undefined;
  const files = { "ends in a space ": "1" };
  expect(await run(library, { command: "cat 'ends in a space ' > b", files })).toMatchObject({
    files: { b: { 0: 49 } },
  });
  failures = 3;
  expect(await run(library, { command: "echo > c" })).toEqual({
    message: expect.stringMatching(/was reset.*502/),
  });
});

test("a wrong key, a refusal and a strange reply are named, and leave no machine", async ({
  library,
  daytona,
}) => {
  expect(await start(library, { apiKey: "" })).toContain("it needs an API key");
  expect(await start(library, { apiKey: "dtn_€" })).toContain("characters that no key has");
  expect(daytona.requests).toEqual([]);
  expect(await start(library, { apiKey: "dtn_wrong" })).toBe(
    "Daytona could not start: it answered 401: Invalid credentials: Bearer [hidden]. Check the API key, or use QuickJS.",
  );
  daytona.intercept = () => ({ items: [{ id: "../other", labels: {} }] });
  expect(await start(library)).toContain("not what its API describes");

  daytona.intercept = ({ line }) => (line.endsWith("/process/pty") ? refuse(400) : undefined);
  await expect(library.evaluate(() => fumehood.daytona().create())).rejects.toThrow("On purpose");
  expect(daytona.machines).toMatchObject([
    { state: "destroyed", settings: { autoDeleteInterval: 0 } },
  ]);
});

test("only a machine with the conversation's label is deleted, whatever the list says", async ({
  library,
  daytona,
}) => {
  await start(library);
  const [{ id, settings }] = daytona.machines;
  daytona.intercept = ({ line }) =>
    line.includes("labels") ? { items: [{ id, ...settings }] } : undefined;
  await library.evaluate(() => fumehood.daytona().forget("another"));
  expect(alive(daytona)).toHaveLength(1);
});

test("the key goes only to the API, in its header", async ({ library, model, daytona }) => {
  await converse(library, model);
  await use(library, model, "start_job", {
    name: "a",
    command: 'env; node -e "http.createServer().listen(0)"',
  });
  expect(await shell(library, model, "env; cat ../*.cjs | wc -c")).toContain("PATH=");
  const [ports, ...archives] = await library.evaluate(async () => [
    conversation.sandbox.background.ports,
    [...(await conversation.export())],
    [...(await playground.backup())],
  ]);
  const stored = archives.flatMap((bytes) =>
    Object.values(unzipSync(Uint8Array.from(bytes))).map((file) => `${Buffer.from(file)}`),
  );
  const sent = daytona.requests.map(({ server, headers, ...rest }) => ({
    ...rest,
    headers: server === "api" ? { ...headers, authorization: "" } : headers,
  }));
  expect([ports.length, stored.join().includes("PATH=")]).toEqual([1, true]);
  expect(JSON.stringify([ports, stored, sent, model.requests])).not.toContain(daytona.apiKey);
  expect(JSON.stringify([ports, stored, model.requests])).not.toContain(daytona.machines[0].token);
});

test("the manual's example works, in Node and through the given fetch", async ({
  account,
  daytona,
}) => {
  const [example] = documented("docs/daytona.md", "js");
  const options = `{ ...${JSON.stringify(account)}, fetch: (...given) => ++calls && fetch(...given) }`;
  const script = `let calls = 0; ${example.replace("{ apiKey }", options)}
    console.log(stdout.trim(), calls > 0);`;
  const flags = globalThis.WebSocket ? [] : ["--experimental-websocket"];
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...flags, "--input-type=module", "-e", script],
    { env: {} },
  );
  expect([stdout, alive(daytona)]).toEqual(["Linux true\n", []]);
});

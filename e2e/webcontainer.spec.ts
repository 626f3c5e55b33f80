// The real client against the stand-in. The contract suite covers what all sandboxes share.
import { readFileSync } from "node:fs";
import { call, lastText } from "./support/model-server.js";
import { expect, test } from "./support/sandbox";

test.use({ provider: "webcontainer", isolated: true });

const echo = (body) => ({ text: lastText(body) });
const lastResult = ({ messages }) => messages.findLast(({ role }) => role === "tool").content;
/** A job's files may be saved at any moment, and then a notice follows the result. */
const echoResult = (body) => ({ text: lastResult(body) });
const shell = (command) => call("shell", { command });
const SERVER = `require("http").createServer((_, response) => response.end("hi")).listen(process.env.PORT, () => {
  require("fs").writeFileSync("started.txt", process.env.PORT);
  console.log("\\x1b[32mlistening\\x1b[0m");
});`;

/** Sets `playground`, and gives a new conversation's id. */
function converse(page, model, options = {}) {
  return page.evaluate(
    async ([model, options]) => {
      await loadLibrary();
      const sandboxes = [fumehood.webcontainer(), fumehood.quickjs()];
      window.playground ??= await fumehood.openPlayground({ model, storageKey: "test", sandboxes });
      window.conversation = await (options.id
        ? playground.open(options.id)
        : playground.create(options));
      return conversation.id;
    },
    [model.options, options],
  );
}
const send = (page, id) =>
  page.evaluate(async (id) => (await (await playground.open(id)).send("Go")).text, id);
const create = (page, options) =>
  page.evaluate(
    (options) =>
      fumehood
        .webcontainer(options)
        .create()
        .then(
          () => "created",
          ({ message }) => message,
        ),
    options,
  );

test.describe("without isolation headers", () => {
  test.use({ isolated: false });
  test("create rejects, names them and loads nothing", async ({ library }) => {
    const requests = [];
    library.on("request", (request) => requests.push(request.url()));
    expect(await create(library)).toMatch(
      /Cross-Origin-Opener-Policy.*Cross-Origin-Embedder-Policy.*QuickJS/,
    );
    expect(requests).toEqual([]);
  });
});

test("a runtime that is unreachable or refuses is reported, and a later try works", async ({
  library,
  standIn,
  site,
}) => {
  await library.clock.install();
  standIn.boot = "unreachable";
  const hanging = create(library);
  await expect.poll(() => standIn.boots.length).toBeGreaterThan(0);
  await library.clock.fastForward(20_000);
  expect(await hanging).toMatch(/did not answer.*use QuickJS/);
  standIn.boot = "refused";
  expect(await create(library)).toContain("The stand-in refuses to boot");

  standIn.boot = "works";
  expect(await create(library, { apiKey: "wc_key", coep: "credentialless" })).toBe("created");
  expect(standIn.boots.at(-1)).toEqual({
    url: expect.stringContaining("client_id=wc_key&coep=credentialless"),
    referrer: `${site.url}/`,
    host: new URL(site.url).host,
  });
  await expect(library.locator("iframe")).toHaveCount(1);
});

test("output is exact, errors name their line, and a prompt gets end-of-file", async ({
  runAll,
}) => {
  const results = await runAll([
    'process.stdout.write("€\\r\\n".repeat(50_000)); process.stderr.write("\\x1b[1m@fumehood e30=\\n")',
    "const a: number = 1;\nnull.b",
    "\nconst = 1",
    { command: "cat; echo after" },
    {
      command: `node -e "require('child_process').spawn('node', ['-e', 'setTimeout(() => {}, 1e5)'], { stdio: 'inherit' }).unref()"`,
    },
  ]);
  expect(results).toMatchObject([
    { stdout: "€\r\n".repeat(50_000), stderr: "\x1b[1m@fumehood e30=\n" },
    { exitCode: 1, stderr: expect.stringMatching(/code\.mjs:2\nnull\.b/) },
    { exitCode: 1, stderr: expect.stringContaining("at line 2") },
    { exitCode: 0, stdout: "after\n" },
    { exitCode: 0 },
  ]);
});

test("files and folders swap names, and a stopped run's removals come back", async ({ runAll }) => {
  const list = 'console.log(fs.readdirSync(".", { recursive: true }).sort().join())';
  const results = await runAll(
    [
      {
        code: 'fs.mkdirSync("empty"); fs.writeFileSync("__proto__", "p")',
        files: { a: "1", "b/c": "2" },
      },
      { code: list, files: { a: null, "a/x": "", "b/c": null, b: "", empty: "" } },
      'fs.rmSync("a", { recursive: true }); fs.writeFileSync("a", ""); fs.rmSync("b"); fs.mkdirSync("b/z", { recursive: true }); for (;;) console.log("1".repeat(100))',
      list,
      { code: 'fs.writeFileSync("b", "")', files: { b: "new" } },
    ],
    { outputBytes: 1000 },
  );
  const tree = { stdout: "__proto__,a,a/x,b,empty\n", files: [] };
  expect(results).toMatchObject([
    { files: [["__proto__", "p"]] },
    tree,
    { stoppedBy: "output" },
    tree,
    { files: [["b", ""]] },
  ]);
});

test("only a changed file crosses, in either direction", async ({ library, model, standIn }) => {
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, n) => [`d${n % 7}/${n}`, `${n}`]),
  );
  model.script(shell("echo made > made"), { text: "." }, shell("echo 2 > d2/2"), { text: "." });
  const id = await converse(library, model, { files });
  await send(library, id);
  standIn.crossed.length = 0;
  await library.evaluate(() => conversation.files.write("d1/1", "changed"));
  await send(library, id);
  expect(standIn.crossed).toEqual([
    ["writeFile", expect.stringMatching(/\/d1\/1$/)],
    ["readFile", expect.stringMatching(/\/d2\/2$/)],
  ]);
});

test("after a reload the files are back, packages are not, and the model is told", async ({
  library,
  model,
}) => {
  const greet = call("run_js", { code: 'import greet from "greeter"; console.log(greet())' });
  model.script(
    shell("npm install --no-audit greeter"),
    call("run_js", { code: 'fs.symlinkSync("package.json", "link")' }),
    greet,
    echo,
    greet,
    echo,
  );
  const id = await converse(library, model, { files: { "package.json": "{}" } });
  expect(await send(library, id)).toBe("Hello from greeter");
  expect(lastText(model.requests[2])).toMatch(/link.* is not saved in the workspace/);
  expect(await library.evaluate(() => conversation.files.list())).toEqual([
    "package-lock.json",
    "package.json",
  ]);

  await library.reload();
  await converse(library, model, { id });
  expect(await send(library, id)).toContain("packages must be installed again");
});

test("a job runs in the background, sees edits, and its own writes are saved", async ({
  library,
  model,
}) => {
  const job = (tool) => call(`${tool}_job`, { name: "web", command: "node server.cjs" });
  // It prints only a change, so that the log is never read in the middle of a line.
  const watcher = `let last; setInterval(() => {
    const word = require("fs").readFileSync("word", "utf8");
    if (word && word !== last) console.log((last = word));
  }, 100);`;
  model.script(
    job("start"),
    call("read_file", { path: "started.txt" }),
    echoResult,
    job("read"),
    job("stop"),
    call("read_job", { name: "other" }),
    echoResult,
  );
  const id = await converse(library, model, {
    files: { "server.cjs": SERVER + watcher, word: "before" },
  });
  expect(await send(library, id)).toMatch(/^41\d\d$/);
  expect(lastResult(model.requests[1])).toMatch(
    /is running\. Open ports: \d+\.\n\[log\]\nlistening\nbefore/,
  );

  await library.evaluate(() => conversation.files.write("word", "after"));
  await expect
    .poll(() => library.evaluate(() => conversation.sandbox.background.jobs[0].log))
    .toMatch(/after\s*$/);
  expect(await send(library, id)).toContain("The jobs are: web");
  expect(model.requests.slice(4, 6).map(lastResult)).toEqual([
    expect.stringMatching(/after$/),
    "The job web was stopped.",
  ]);
});

test("an unkillable process resets the instance, each conversation is told, and no file is lost", async ({
  library,
  model,
  standIn,
}) => {
  const writer = `node -e "setInterval(() => fs.existsSync('../signal') && !fs.existsSync('late.txt') && fs.writeFileSync('late.txt', 'late'), 50); http.createServer().listen(0)"`;
  const neighbour = await converse(library, model, { files: { mine: "1" } });
  const culprit = await converse(library, model, { files: { mine: "2" } });
  model.script(call("start_job", { name: "writer", command: writer }), { text: "Started" });
  await send(library, neighbour);

  standIn.ignoresKill = true;
  model.script(
    call("run_js", {
      code: 'fs.writeFileSync("mine", "lost"); fs.writeFileSync("../signal", ""); for (;;);',
    }),
  );
  const stopped = send(library, culprit);
  await expect.poll(() => standIn.has("signal")).toBe(true);
  await library.evaluate(() => conversation.stop());
  await stopped;
  await library.evaluate(
    () =>
      new Promise((resolve) =>
        conversation.subscribe(({ text }) => text?.includes("reset") && resolve(), { after: 0 }),
      ),
  );
  standIn.ignoresKill = false;

  for (const [id, command, output] of [
    [culprit, "cat mine", "2"],
    [neighbour, "cat mine late.txt", "1late"],
  ]) {
    model.script(shell(command), echoResult);
    expect(await send(library, id)).toBe(output);
    expect(lastText(model.requests.at(-2))).toContain("WebContainer was reset");
  }
  expect(standIn.boots).toHaveLength(2);
  expect(
    await library.evaluate(async (id) => (await playground.open(id)).files.list(), neighbour),
  ).toEqual(["late.txt", "mine"]);
});

test("code that kills its supervisor fails its run, and the next one works", async ({ runAll }) => {
  const results = await runAll([
    { code: 'fs.rmSync("a"); process.kill(process.ppid, "SIGKILL")', files: { a: "kept" } },
    { command: "cat a" },
  ]);
  expect(results).toMatchObject([{ exitCode: 137, files: [] }, { stdout: "kept" }]);
});

test("conversations share the instance and can read each other, as it declares", async ({
  library,
  model,
  standIn,
}) => {
  model.script(shell("ls"), echo, shell("cat ../*/secret"), echo);
  await send(library, await converse(library, model, { files: { secret: "not so secret" } }));
  expect(await send(library, await converse(library, model))).toBe("not so secret");
  expect(standIn.boots).toHaveLength(1);
});

test("a conversation switches sandboxes both ways and keeps its files", async ({
  library,
  model,
}) => {
  const id = await converse(library, model, { sandbox: "quickjs" });
  for (const sandbox of ["quickjs", "webcontainer", "quickjs"]) {
    model.script(
      call("run_js", { code: `fs.appendFileSync("trail", typeof process.versions?.v8 + " ")` }),
      { text: "." },
    );
    await library.evaluate((sandbox) => conversation.configure({ sandbox }), sandbox);
    await send(library, id);
    expect(model.requests.at(-1).tools.some((tool) => tool.function.name === "start_job")).toBe(
      sandbox === "webcontainer",
    );
  }
  expect(await library.evaluate(() => conversation.files.readText("trail"))).toBe(
    "undefined string undefined ",
  );
  expect(lastText(model.requests[2])).toContain("Code now runs in the sandbox webcontainer");
});

test("the example provider, with only the required members, works in a conversation", async ({
  library,
  model,
}) => {
  const source = readFileSync("examples/frame-sandbox.js", "utf8");
  model.script(
    call("run_js", {
      code: 'write("b", await host.shout({ text: read("a") })); console.log("done")',
    }),
    echo,
    call("run_js", { code: "await host.halt({}); for (;;);" }),
  );
  const results = await library.evaluate(
    async ([model, source]) => {
      const { frameSandbox } = await import(
        URL.createObjectURL(new Blob([source], { type: "text/javascript" }))
      );
      const tool = (name, run) => ({
        name,
        description: "",
        parameters: {},
        needsApproval: false,
        run,
      });
      const tools = [
        tool("shout", ({ text }) => text.toUpperCase()),
        tool("halt", () => void setTimeout(() => conversation.stop(), 100)),
      ];
      const playground = await fumehood.openPlayground({ model, tools, sandboxes: [frameSandbox] });
      const conversation = await playground.create({ files: { a: "hello" } });
      const [first, second] = [await conversation.send("Go"), await conversation.send("Spin")];
      return [first.text, await conversation.files.readText("b"), second.status];
    },
    [model.options, source],
  );
  expect(results).toEqual([expect.stringMatching(/^done\n/), "HELLO", "stopped"]);
  expect(source.split("\n").length).toBeLessThanOrEqual(100);
});

test("what a job writes during a stopped run is kept aside", async ({ library }) => {
  const job = `node -e "setInterval(() => fs.existsSync('go') && fs.writeFileSync('by-job', 'job'), 20); http.createServer().listen(0)"`;
  const code = `fs.writeFileSync("go", ""); while (!fs.existsSync("by-job") || !fs.statSync("by-job").size); console.log("written"); for (;;);`;
  const [paths, notices] = await library.evaluate(
    async ([job, code]) => {
      const notices = [];
      const sandbox = await fumehood
        .webcontainer()
        .create({ onNotice: (text) => notices.push(text) });
      await sandbox.background.startJob("job", job, new AbortController().signal);
      const stop = new AbortController();
      await sandbox.run({ code }, { signal: stop.signal, onOutput: () => stop.abort() });
      return [Object.keys(await sandbox.background.collectFiles()), notices];
    },
    [job, code],
  );
  expect(paths).toEqual(expect.arrayContaining([".undone/by-job", ".undone/go"]));
  expect([paths.includes("go"), notices]).toEqual([false, [expect.stringContaining(".undone/")]]);
});

test("a job sees that the user undid a run's changes", async ({ library, model }) => {
  model.script(
    shell("echo run > a; echo run > made"),
    { text: "." },
    call("start_job", { name: "look", command: "ls; cat a" }),
    echo,
  );
  const id = await converse(library, model, { files: { a: "original" } });
  await send(library, id);
  await library.evaluate(() =>
    Promise.all([conversation.files.write("a", "original"), conversation.files.remove("made")]),
  );
  expect(await send(library, id)).toMatch(/\[log\]\na\noriginal$/);
});

test("writing to a path that became a link leaves its target alone", async ({ runAll }) => {
  const results = await runAll([
    { code: 'fs.rmSync("a"); fs.symlinkSync("b", "a")', files: { a: "A", b: "B" } },
    { command: "cat a b", files: { a: "new " } },
  ]);
  expect(results[1]).toMatchObject({ stdout: "new B", files: [] });
});

test("a process that a command leaves behind is ended", async ({ runAll }) => {
  const results = await runAll([
    { command: `node -e "setTimeout(() => fs.writeFileSync('late', ''), 2000)" &` },
    "await new Promise((resolve) => setTimeout(resolve, 3000))",
  ]);
  expect(results).toMatchObject([{ exitCode: 0 }, { files: [] }]);
});

test("a process that a command leaves behind with no output is ended too", async ({ runAll }) => {
  const results = await runAll([
    {
      command: `node -e "setInterval(() => fs.appendFileSync('beat', '.'), 20)" > /dev/null 2>&1 &`,
    },
    "await new Promise((resolve) => setTimeout(resolve, 1000))",
  ]);
  expect(results).toMatchObject([{ exitCode: 0 }, { files: [] }]);
});

test("an error that the runtime reports ends the run at once, and the next one works", async ({
  library,
  standIn,
}) => {
  const failing = library.evaluate(async () => {
    window.sandbox = await fumehood.webcontainer().create();
    return sandbox.run({
      code: 'fs.writeFileSync("../signal", ""); for (;;);',
      files: { a: "kept" },
    });
  });
  await expect.poll(() => standIn.has("signal")).toBe(true);
  standIn.fail("Out of memory");
  expect((await failing).stderr).toContain(
    "was reset, because it reported an error: Out of memory.",
  );
  expect(await library.evaluate(() => sandbox.run({ command: "cat a" }))).toMatchObject({
    stdout: "kept",
  });
});

test("a runtime that stops answering is reset, and the next run works", async ({
  library,
  standIn,
}) => {
  await library.clock.install();
  await library.evaluate(async () => {
    window.sandbox = await fumehood.webcontainer().create();
    await sandbox.run({ code: "", files: { a: "kept" } });
  });
  await library.evaluate(() => frames[0].document.querySelector("iframe").remove());
  let failure: string;
  library
    .evaluate(() => sandbox.run({ code: "" }).catch(({ message }) => message))
    .then((message) => (failure = message));
  await expect
    .poll(() => library.clock.fastForward(31_000).then(() => failure))
    .toContain("was reset");
  expect(await library.evaluate(() => sandbox.run({ command: "cat a" }))).toMatchObject({
    stdout: "kept",
  });
  expect(standIn.boots).toHaveLength(2);
});

// The built library with real QuickJS and IndexedDB.
import { expect, test } from "./support/fixtures";
import { call, lastText } from "./support/model-server.js";

const echo = (body) => ({ text: lastText(body) });
const code = (code) => call("run_js", { code });

/** Sets `playground` and `conversation`. The tool `pay` adds to `payments`, which outlasts a reload. */
function open(page, model, { id, sandbox } = {}) {
  return page.evaluate(
    async ([model, id, sandbox]) => {
      await loadLibrary();
      window.asked = [];
      window.payments = () => JSON.parse(sessionStorage.payments ?? "[]");
      const pay = {
        name: "pay",
        description: "Pays.",
        parameters: { properties: { to: { type: "string" } }, required: ["to"] },
        run({ to }) {
          sessionStorage.payments = JSON.stringify([...payments(), to]);
          return to === "slow" ? new Promise(() => {}) : { receipt: `for ${to}` };
        },
      };
      window.playground = await fumehood.openPlayground({
        model,
        storageKey: "test",
        tools: [pay],
        sandboxes: [fumehood.quickjs(sandbox)],
        async onApproval({ input }) {
          asked.push(input.to);
          await new Promise((resolve) => setTimeout(resolve, window.thinkingMs ?? 0));
          return input.to !== "thief";
        },
      });
      window.conversation = await (id ? playground.open(id) : playground.create());
      return conversation.id;
    },
    [model.options, id, sandbox],
  );
}

const send = (page, text = "Go") => page.evaluate((text) => conversation.send(text), text);
const begin = (page) => page.evaluate(() => void conversation.send("Go"));

test("a call from code is checked, approved and logged as the model's is", async ({
  library: tab,
  model,
}) => {
  model.script(
    call("pay", { to: "ann" }),
    code(
      `for (const to of ["bob", "thief", 5]) console.log(await host.pay({ to }).then(({ receipt }) => receipt, (error) => error.message.split("\\n")[0]))`,
    ),
    echo,
  );
  await open(tab, model);
  expect((await send(tab)).text.split("\n")).toEqual([
    "for bob",
    expect.stringContaining("denied"),
    expect.stringContaining("does not fit pay"),
  ]);

  const events = await tab.evaluate(() => conversation.events());
  const story = ({ seq }) =>
    events
      .filter(({ request }) => request === seq)
      .map(({ type }) => type)
      .join(" ");
  expect(
    events
      .filter(({ name }) => name === "pay")
      .map((request) => `${request.author}: ${story(request)}`),
  ).toEqual([
    "agent: approval_request approval tool_start tool_result",
    "code: approval_request approval tool_start tool_result",
    "code: approval_request approval tool_result",
    "code: tool_result",
  ]);
  expect(await tab.evaluate(() => payments())).toEqual(["ann", "bob"]);
});

test("the time a person takes to approve does not count against the run", async ({
  library: tab,
  model,
}) => {
  model.script(code('console.log((await host.pay({ to: "ann" })).receipt)'), echo);
  await open(tab, model, { sandbox: { timeMs: 2000 } });
  await tab.evaluate(() => (window.thinkingMs = 2500));
  expect((await send(tab)).text).toBe("for ann");
});

test("a run that is cut off says which host calls it made, and keeps no files", async ({
  library: tab,
  model,
}) => {
  model.script(
    code(
      'fs.writeFileSync("a", ""); await host.pay({ to: "ann" }); await host.pay({ to: "slow" })',
    ),
    echo,
  );
  await open(tab, model, { sandbox: { timeMs: 2000 } });
  expect((await send(tab)).text).toMatch(
    /time limit.*"ann"\): \{"receipt".*"slow"\): .*outcome unknown/s,
  );
  expect(await tab.evaluate(() => conversation.files.list())).toEqual([]);
});

test("the sandbox follows the workspace through edits by tools, code and the user", async ({
  library: tab,
  model,
}) => {
  const show = code(
    'console.log(fs.readdirSync(".").map((name) => name + "=" + fs.readFileSync(name)).join())',
  );
  model.script(
    code('fs.writeFileSync("a", "1"); fs.writeFileSync("b", "1"); throw new Error("late")'),
    call("edit_file", { path: "a", old_text: "1", new_text: "2" }),
    show,
    echo,
    show,
    echo,
  );
  await open(tab, model);
  expect((await send(tab)).text).toBe("a=2,b=1");
  await tab.evaluate(() =>
    Promise.all([conversation.files.remove("b"), conversation.files.write("c", "3")]),
  );
  expect((await send(tab)).text).toBe("a=2,c=3");
});

test("search_files searches files and cut output, and Stop ends a runaway pattern", async ({
  library: tab,
  model,
}) => {
  model.script(
    code(
      'fs.writeFileSync("a.txt", "a".repeat(60) + "!"); for (let n = 1; n <= 9000; n++) console.log("row " + n)',
    ),
    (body) =>
      call("search_files", {
        pattern: "^row 4500$",
        path: /"path":"(.*?)"/.exec(lastText(body))[1],
      }),
    (body) => ({ text: lastText(body), ...call("search_files", { pattern: "^(a+)+$" }) }),
    call("search_files", { pattern: "!$", glob: "*.txt" }),
    echo,
  );
  await open(tab, model);
  const stopped = await tab.evaluate(() => {
    conversation.subscribe(
      ({ input }) => input?.pattern === "^(a+)+$" && setTimeout(() => conversation.stop(), 500),
    );
    return conversation.send("Go");
  });
  expect(stopped).toMatchObject({
    status: "stopped",
    text: expect.stringMatching(/txt:4500: row 4500$/),
  });
  expect((await send(tab)).text).toMatch(/^a\.txt:1: a+!$/);
});

test.describe("after a reload", () => {
  async function reloadWhen(tab, model, reached) {
    const id = await open(tab, model);
    await begin(tab);
    await tab.waitForFunction(reached);
    await tab.reload();
    await open(tab, model, { id });
    expect(await tab.evaluate(() => conversation.status)).toBe("interrupted");
  }

  test("a host call that had started is not repeated", async ({ library: tab, model }) => {
    model.script(code('await host.pay({ to: "ann" }); await host.pay({ to: "slow" })'), echo);
    await reloadWhen(tab, model, () => payments().length === 2);
    expect((await tab.evaluate(() => conversation.resume())).text).toMatch(
      /for ann.*"slow"\): outcome unknown/s,
    );
    expect(await tab.evaluate(() => payments())).toEqual(["ann", "slow"]);
  });

  test("a run that made no host call is run again", async ({ library: tab, model }) => {
    model.script(
      code('await new Promise((done) => setTimeout(done, 2000)); console.log("ran")'),
      echo,
    );
    const id = await open(tab, model);
    await tab.evaluate(
      () =>
        new Promise((resolve) => {
          conversation.subscribe(({ type }) => type === "tool_start" && resolve());
          conversation.send("Go");
        }),
    );
    await tab.reload();
    await open(tab, model, { id });
    expect((await tab.evaluate(() => conversation.resume())).text).toBe("ran");
  });

  test("a new message closes the old turn, and its approval is not inherited", async ({
    library: tab,
    model,
  }) => {
    model.script(call("pay", { to: "ann" }), { text: "Fresh" });
    await tab.evaluate(() => (window.thinkingMs = 1e6));
    await reloadWhen(tab, model, () => asked.length === 1);
    expect((await send(tab)).text).toBe("Fresh");
    expect(await tab.evaluate(() => [asked, payments()])).toEqual([[], []]);
  });
});

test("two tabs take turns on one conversation", async ({ library: tab, context, site, model }) => {
  model.script({ text: "One" }, { text: "Two" }, call("pay", { to: "slow" }));
  const id = await open(tab, model);
  const other = await context.newPage();
  await other.goto(site.url);
  await other.evaluate(
    () => (window.loadLibrary = async () => (window.fumehood = await import("/lib/index.js"))),
  );
  await open(other, model, { id });

  await send(tab, "From the first");
  await send(other, "From the second");
  expect(model.requests[1].messages.slice(1).map(({ content }) => content)).toEqual([
    "From the first",
    "One",
    "From the second",
  ]);
  await begin(tab);
  await tab.waitForFunction(() => payments().length === 1);
  const steered = send(other, "And be quick");
  const lastSaid = async () =>
    (await conversation.events()).findLast(({ type }) => type === "user_message").text;
  await expect.poll(() => tab.evaluate(lastSaid)).toBe("And be quick");
  await expect(other.evaluate(() => conversation.compact())).rejects.toThrow(
    "running in another tab",
  );
  await other.evaluate(() => conversation.stop());
  expect([(await steered).status, model.requests.length]).toEqual(["stopped", 3]);
});

test("deleting a conversation erases its files, but not those that another shares", async ({
  library: tab,
  context,
  model,
}) => {
  await open(tab, model);
  const kept = await tab.evaluate(async () => {
    await conversation.files.write("shared.txt", "shared");
    const doomed = await playground.create({ files: { "shared.txt": "shared", "own.txt": "own" } });
    await playground.delete(doomed.id);
    return conversation.files.readText("shared.txt");
  });
  const [database] = (await context.storageState({ indexedDB: true })).origins[0].indexedDB;
  const sizes = Object.fromEntries(
    database.stores.map(({ name, records }) => [name, records.length]),
  );
  expect([kept, database.version, sizes]).toEqual([
    "shared",
    3,
    {
      chunkLists: 0,
      conversations: 1,
      drafts: 0,
      events: 2,
      forks: 0,
      grants: 0,
      images: 0,
      memory: 0,
      objects: 2,
      folders: 0,
      packages: 0,
      packs: 0,
      vectors: 0,
    },
  ]);
});

test("a full disk ends the turn with the reason, and starts no more work", async ({
  library: tab,
  context,
  site,
  model,
}) => {
  const browser = await context.newCDPSession(tab);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: site.url, quotaSize: 1_000_000 });
  const noise = "Uint32Array.from({ length: 1e6 }, () => Math.random() * 2 ** 32)";
  model.script(
    {
      calls: [
        ...code(`fs.writeFileSync("big", new Uint8Array(${noise}.buffer))`).calls,
        { name: "pay", input: { to: "ann" } },
      ],
    },
    { text: "Room for words" },
  );
  await open(tab, model);
  expect(await send(tab)).toMatchObject({ status: "failed", error: { code: "storage_full" } });
  expect(await tab.evaluate(async () => [payments(), await conversation.files.list()])).toEqual([
    [],
    [],
  ]);
  expect((await send(tab)).text).toBe("Room for words");
});

test("data from a newer version is refused and left alone", async ({ library: tab, model }) => {
  await tab.evaluate(() =>
    new Promise((resolve) => (indexedDB.open("test", 99).onsuccess = resolve)).then(() => {}),
  );
  await expect(open(tab, model)).rejects.toThrow("A newer version of Fumehood saved this data");
});

test("variables last between runs, and the model is told when they are gone", async ({
  library: tab,
  model,
}) => {
  model.script(
    code("const n = 41"),
    code("console.log(n + 1)"),
    echo,
    code("console.log(typeof n)"),
    echo,
  );
  const id = await open(tab, model);
  expect((await send(tab)).text).toBe("42");
  expect(lastText(model.requests[1])).not.toContain("afresh");
  await tab.evaluate(() => playground.storage.heaps.clear());
  await tab.reload();
  await open(tab, model, { id });
  expect((await send(tab)).text).toMatch(/^undefined\n.*variables from earlier runs were gone/);
});

// Random histories in real IndexedDB and QuickJS, against a model that is only lists and maps.
import fc from "fast-check";
import { expect, test } from "./support/fixtures";
import { call, gate } from "./support/model-server.js";

const step = fc.record({
  kind: fc.constantFrom(
    ..."send send edit edit remove fork fork rewind rewind delete collect reload crash crash transfer".split(
      " ",
    ),
  ),
  who: fc.nat(),
  where: fc.nat(),
  path: fc.constantFrom("a", "b", "d/a", "d/e/b"),
  // Few contents, so that conversations share objects which collection must keep.
  content: fc.constantFrom("1", "2", "3"),
});

const EMPTY = { files: {}, messages: [], variables: [] };

function openPlayground(page, model) {
  return page.evaluate(async (model) => {
    await loadLibrary();
    const pay = {
      name: "pay",
      description: "",
      parameters: {},
      needsApproval: false,
      run: ({ n }) => window.paid(n),
    };
    window.playground = await fumehood.openPlayground({
      model,
      storageKey: "random",
      tools: [pay],
    });
    window.on = async (id, use) => use(await playground.open(id));
  }, model.options);
}

const recordCounts = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("random"));
    const counts = [...database.objectStoreNames].map(async (name) => [
      name,
      await done(database.transaction(name).objectStore(name).count()),
    ]);
    return (await Promise.all(counts)).filter(([, count]) => count > 0);
  });

test("random sends, edits, forks, rewinds, deletes, collections and crashes", async ({
  library: page,
  model,
}) => {
  test.slow();
  const payments = [];
  let onPay = () => "Paid.";
  await page.exposeFunction("paid", (n) => payments.push(n) && onPay());
  await openPlayground(page, model);
  let count = 0;

  async function play(steps) {
    /** Each conversation's state after each of its events. */
    const histories = new Map();
    const ask = (id, use, input) =>
      page.evaluate(`on(${JSON.stringify(id)}, (it) => (${use})(it, ${JSON.stringify(input)}))`);

    /** `effects` say what each type of event does, if the step logged one. */
    async function record(id, effects = {}) {
      const states = histories.get(id);
      for (const event of (await ask(id, (it) => it.events())).slice(states.length)) {
        const before = states.at(-1) ?? EMPTY;
        states.push({ ...before, ...effects[event.type]?.(before, event) });
      }
    }
    async function create() {
      const id = await page.evaluate(async () => (await playground.create()).id);
      histories.set(id, []);
      await record(id);
      return id;
    }
    const remove = async (id) =>
      histories.delete(id) && page.evaluate((id) => playground.delete(id), id);
    const reload = () => page.reload().then(() => openPlayground(page, model));

    async function send(id, { path, content, where }, crash) {
      const n = ++count;
      const { messages, variables } = histories.get(id).at(-1);
      const code = `console.log(JSON.stringify(globalThis.seen ??= [])); seen.push(${n});
        const fs = require("fs"); fs.mkdirSync("d/e", { recursive: true }); fs.writeFileSync("${path}", "${content}");`;
      const script = [call("run_js", { code }), call("pay", { n }), { text: "Done." }];
      const { hold: reached, release: reach } = gate();
      const hang = () => reach() ?? new Promise(() => {});
      // It dies while the model is asked for one of the three steps, or during the payment.
      if (crash && where % 4 === 3) onPay = hang;
      else if (crash) script.splice(where % 4, 0, hang);
      model.script(...script);
      if (crash) {
        await ask(id, (it, n) => void it.send(`Message ${n}`), n);
        await reached;
        await reload();
        onPay = () => "Paid.";
        expect(await ask(id, (it) => it.status)).toBe("interrupted");
      }
      const outcome = await ask(
        id,
        crash ? (it) => it.resume() : (it, n) => it.send(`Message ${n}`),
        n,
      );
      expect(outcome).toMatchObject({ status: "done", text: "Done." });

      const shown = model.requests.at(-1).messages;
      const said = shown.flatMap(
        ({ role, content }) => (role === "user" && content.match(/^Message \d+$/gm)) || [],
      );
      expect(said).toEqual([...messages, n].map((n) => `Message ${n}`));
      expect(shown.at(-3).content.split("\n")[0]).toBe(JSON.stringify(variables));
      expect(payments.filter((paid) => paid === n)).toEqual([n]);

      let ran = false;
      await record(id, {
        user_message: () => ({ messages: [...messages, n] }),
        tool_result({ files }) {
          if (ran) return {};
          ran = true;
          return { files: { ...files, [path]: content }, variables: [...variables, n] };
        },
      });
    }

    for (const step of steps) {
      const { kind, who, where, path, content } = step;
      const id = [...histories.keys()][who % histories.size] ?? (await create());
      const states = histories.get(id);
      const at = 1 + (where % states.length);

      if (kind === "send" || kind === "crash") await send(id, step, kind === "crash");
      else if (kind === "edit") {
        await ask(id, (it, [path, content]) => it.files.write(path, content), [path, content]);
        await record(id, {
          files_changed: ({ files }) => ({ files: { ...files, [path]: content } }),
        });
      } else if (kind === "remove" && path in states.at(-1).files) {
        await ask(id, (it, path) => it.files.remove(path), path);
        await record(id, { files_changed: ({ files: { [path]: _, ...files } }) => ({ files }) });
      } else if (kind === "fork") {
        const fork = await ask(id, async (it, at) => (await it.fork({ at })).id, at);
        histories.set(fork, states.slice(0, at));
        await record(fork);
      } else if (kind === "rewind") {
        await ask(id, (it, to) => it.rewind({ to }), at);
        await record(id, { rewind: () => states[at - 1] });
      } else if (kind === "transfer") {
        const copy = await ask(id, async (it) => (await playground.import(await it.export())).id);
        histories.set(
          copy,
          states.map((state) => ({ ...state, variables: [] })),
        );
        await record(copy);
      } else if (kind === "delete") await remove(id);
      // Deleting anything collects.
      else if (kind === "collect") await remove(await create());
      else if (kind === "reload") await reload();
    }

    // What is stored, and not what the page remembers, at every event of every conversation.
    await reload();
    const listed = await page.evaluate(() => playground.list());
    expect(listed.map(({ id }) => id).sort()).toEqual([...histories.keys()].sort());
    for (const [id, states] of histories) {
      const stored = await ask(id, async (it) => {
        const read = async (files) =>
          Object.fromEntries(
            await Promise.all(
              (await files.list()).map(async (path) => [path, await files.readText(path)]),
            ),
          );
        return Promise.all((await it.events()).map(({ seq }) => read(it.files.asOf(seq))));
      });
      expect(stored).toEqual(states.map(({ files }) => files));
      await remove(id);
    }
    expect(await recordCounts(page)).toEqual([]);
  }

  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), play), {
    seed: Number(process.env.SEED ?? 5),
    numRuns: Number(process.env.RUNS ?? 5),
    // A failed run leaves the database as it was, so the next could not start clean.
    endOnFailure: true,
  });
});

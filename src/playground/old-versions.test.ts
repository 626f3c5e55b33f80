// Large files over many versions: what they take, their archives, and dropping the old ones.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { edited, unpack } from "../../e2e/support/archive.js";
import { call, gate, lastText, startModel } from "../../e2e/support/model-server.js";
import { OpenPlayground } from "./playground";

let model: Awaited<ReturnType<typeof startModel>>;
let here: OpenPlayground;
let there: OpenPlayground;

beforeEach(async () => {
  model = await startModel();
  const start = () => OpenPlayground.start({ model: model.options });
  [here, there] = [await start(), await start()];
});
afterEach(() => model.close());

const rows = (count, name = "row") =>
  Array.from({ length: count }, (_, n) => `${name} ${n},${(n * 7919) % 10007}\n`).join("");

/** Three versions that share nothing. Gives the event of each. */
async function withVersions() {
  const conversation = await here.create({ files: { "same.txt": "same" } });
  const at = {};
  for (const name of ["one", "two", "now"]) {
    await conversation.files.write("a.csv", rows(5000, name));
    at[name] = (await conversation.events()).length;
  }
  return { conversation, at, id: conversation.id };
}
const VERSION = rows(5000, "one").length;
const about = (bytes) => expect.toSatisfy((found) => Math.abs(found - bytes) < VERSION / 10);

describe("a file that is edited again and again", () => {
  test("costs what changed, in the storage and in an archive, and every version comes back", async () => {
    const texts = [rows(12_000)];
    const conversation = await here.create({ files: { "a.csv": texts[0] } });
    const first = (await conversation.events()).length;
    for (let n = 1; n <= 50; n++) {
      texts.push(texts.at(-1).replace(`row ${n * 211},`, `edited ${n},`));
      await conversation.files.write("a.csv", texts.at(-1));
    }
    const allowed = texts[0].length + 50 * 10_000;
    expect((await here.storageUse(conversation.id)).bytes).toBeLessThan(allowed);
    const archive = await conversation.export();
    expect(Buffer.concat(Object.values(unpack(archive).files)).length).toBeLessThan(allowed);

    const copy = await there.import(new Blob([archive]));
    await there.collect();
    expect(await there.storageUse(copy.id)).toEqual(await here.storageUse(conversation.id));
    for (const [n, text] of texts.entries())
      expect((await copy.files.asOf(first + n).readText("a.csv")) === text).toBe(true);
  });

  test("an archive whose list leads to other content is refused", async () => {
    const archive = await (await withVersions()).conversation.export();
    const lists = Object.keys(unpack(archive).files).filter((path) =>
      path.startsWith("chunk-lists/"),
    );
    const changes = [
      (files) => files[lists[0]].set(files[lists[1]].subarray(0, 32)),
      (files) => files[lists[0]].fill(255, 32, 36),
      (files) => Object.assign(files, { [lists[0]]: files[lists[0]].subarray(1) }),
      (files) => delete files[`objects/${Buffer.from(files[lists[0]]).toString("hex", 0, 32)}`],
    ];
    for (const change of changes) {
      const damaged = edited(archive, ({ files }) => change(files));
      await expect(there.import(damaged)).rejects.toMatchObject({ code: "bad_archive" });
    }
    expect(await there.list()).toEqual([]);
  });
});

describe("dropping old versions", () => {
  test("frees them, and keeps the present files, the named snapshots and the log", async () => {
    const { conversation, at, id } = await withVersions();
    await conversation.snapshots.save("Second", { at: at.two });
    const events = await conversation.events();
    expect(await here.storageUse(id)).toEqual({
      bytes: about(3 * VERSION),
      oldVersions: about(VERSION),
    });

    expect(await here.dropOldVersions(id)).toEqual(about(VERSION));
    expect(await here.storageUse(id)).toEqual({ bytes: about(2 * VERSION), oldVersions: 0 });
    expect(await conversation.events()).toEqual(events);
    expect(await conversation.files.readText("a.csv")).toBe(rows(5000, "now"));
    expect(await conversation.files.asOf(at.one).readText("same.txt")).toBe("same");
    await expect(conversation.files.asOf(at.one).read("a.csv")).rejects.toThrow("no longer stored");
    await conversation.snapshots.restore("Second");
    expect(await conversation.files.readText("a.csv")).toBe(rows(5000, "two"));
  });

  test("nothing goes back to a version that is gone", async () => {
    const { conversation, at, id } = await withVersions();
    await here.dropOldVersions(id);
    const events = await conversation.events();
    const ways = [
      () => conversation.rewind({ to: at.one }),
      () => conversation.fork({ at: at.one }),
      () => conversation.files.restore({ at: at.one }),
      () => conversation.files.restore({ at: at.one }, "a.csv"),
      () => conversation.snapshots.save("First", { at: at.one }),
      () => here.conversations.startFrom(conversation.journal, { at: at.one, name: "" }),
    ];
    for (const way of ways) await expect(way()).rejects.toMatchObject({ code: "dropped" });
    expect(await conversation.events()).toEqual(events);
    await conversation.rewind({ to: at.one - 1 });
    expect(await conversation.files.list()).toEqual(["same.txt"]);
  });

  test("a case or a patch that needs one is refused, and says why", async () => {
    const conversation = await here.create({ files: { "a.txt": "one" } });
    model.script(call("write_file", { path: "a.txt", content: "two" }), { text: "Done." });
    await conversation.send("Go");
    await here.dropOldVersions(conversation.id);
    const from = { conversation: conversation.id };
    await expect(here.evals.save({ name: "Case", from, rubric: "Good" })).rejects.toMatchObject({
      code: "dropped",
    });
    await expect(conversation.files.exportPatch()).rejects.toThrow(/"a.txt".*zip/);
  });

  test("a fork comes back from a backup after its parent is deleted", async () => {
    const { conversation, id } = await withVersions();
    const fork = await conversation.fork();
    await fork.files.write("a.csv", "theirs");
    await here.delete(id);
    await here.dropOldVersions(fork.id);
    const [{ id: copy }] = await there.restore(await here.backup());
    expect(await (await there.open(copy)).files.readText("a.csv")).toBe("theirs");
  });

  test("what a fork shares stays until it drops them too, and the two can still merge", async () => {
    const { conversation, id } = await withVersions();
    const fork = await conversation.fork();
    await fork.files.write("a.csv", "theirs");
    await conversation.files.write("a.csv", "ours");
    expect(await here.dropOldVersions(id)).toBe(0);
    expect(await here.dropOldVersions(fork.id)).toEqual(about(3 * VERSION));
    expect(await conversation.merge(fork)).toEqual({ conflicts: ["a.csv"] });
  });

  test("a running turn keeps what it began with, and goes on", async () => {
    const { conversation, id } = await withVersions();
    const { hold, release } = gate();
    model.script(
      call("write_file", { path: "a.csv", content: "new" }),
      { ...call("read_file", { path: "a.csv" }), hold },
      { text: "Done." },
    );
    const began = (await conversation.events()).length;
    const turn = conversation.send("Go");
    await vi.waitFor(() => expect(model.requests).toHaveLength(2));
    expect(await here.dropOldVersions(id)).toEqual(about(2 * VERSION));
    release();
    expect((await turn).status).toBe("done");
    expect(lastText(model.requests[2])).toContain("new");
    expect(await conversation.files.asOf(began).readText("a.csv")).toBe(rows(5000, "now"));
  });

  test("it can be backed up and exported after, and an earlier backup brings them back", async () => {
    const { conversation, at, id } = await withVersions();
    const earlier = await here.backup();
    await here.dropOldVersions(id);
    const [{ id: copy }] = await there.restore(await here.backup());
    expect(await there.storageUse(copy)).toEqual(await here.storageUse(id));

    const archive = await conversation.export();
    await expect((await there.import(archive)).fork({ at: at.one })).rejects.toThrow("dropped");
    const { hash } = await conversation.files.saved.require("same.txt");
    const withoutPresent = edited(archive, ({ manifest }) => manifest.dropped.push(hash));
    await expect(there.import(withoutPresent)).rejects.toMatchObject({ code: "bad_archive" });

    expect(await here.restore(earlier)).toEqual([]);
    expect(await conversation.files.asOf(at.one).readText("a.csv")).toBe(rows(5000, "one"));
  });
});

describe("a streamed backup", () => {
  test("closes its stream, and aborts it with the reason if it fails", async () => {
    await withVersions();
    const sink = { write: vi.fn(), close: vi.fn(), abort: vi.fn() };
    await here.backupTo(new WritableStream(sink));
    expect(sink.close).toHaveBeenCalledOnce();
    expect(
      await there.restore(new Blob(sink.write.mock.calls.map(([piece]) => piece))),
    ).toHaveLength(1);

    const full = new WritableStream({ write: () => Promise.reject(new Error("The disk is full")) });
    await expect(here.backupTo(full)).rejects.toThrow("The disk is full");
    await expect(
      here.backupTo(new WritableStream(sink), { signal: AbortSignal.abort("No") }),
    ).rejects.toBe("No");
    await vi.waitFor(() => expect(sink.abort).toHaveBeenCalledWith("No"));
    await here.collect();
  });

  test("with more events than are read at once comes in whole, once, or not at all", async () => {
    for (const name of ["a", "b", "c"]) {
      const conversation = await here.create({ files: { name } });
      const { journal } = conversation;
      await journal.write(() =>
        journal.append("user", { type: "custom", name, data: name.repeat(9e6) }),
      );
      await conversation.fork();
    }
    const backup = await here.backup();
    const { addConversations } = there.storage;
    const adding = vi.spyOn(there.storage, "addConversations");
    adding.mockImplementationOnce(addConversations).mockRejectedValueOnce(new Error("Full"));
    await expect(there.restore(backup)).rejects.toThrow("Full");
    expect([await there.list(), await there.storage.listForks()]).toEqual([[], []]);

    const copies = await Promise.all((await there.restore(backup)).map(({ id }) => there.open(id)));
    const names = await Promise.all(copies.map(({ files }) => files.readText("name")));
    expect(names.sort().join("")).toBe("aabbcc");
    expect(await there.restore(backup)).toEqual([]);
  }, 60_000);
});

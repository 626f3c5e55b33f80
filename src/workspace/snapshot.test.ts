import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_FILE_BYTES } from "./files";
import { rebase } from "./merge";
import { filePath } from "./paths";
import { reachable, Snapshot } from "./snapshot";
import { unusedPath } from "./unused-path";

const objects = new Map();
const read = async (hash) => objects.get(hash);
const empty = new Snapshot(read);

async function edited(snapshot, changes) {
  const edit = await snapshot.edit(changes);
  for (const [hash, bytes] of edit?.objects ?? []) objects.set(hash, bytes);
  return edit ? new Snapshot(read, edit.change.snapshot) : snapshot;
}

async function contents(snapshot) {
  const files = await snapshot.list();
  return Promise.all(files.map(async ({ path }) => [path, await snapshot.readText(path)]));
}

const many = (count, folder = "") =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}f${n}.txt`, `${n}`]));

describe("a snapshot", () => {
  test("follows a plain map through any edits, and equal files give equal hashes", async () => {
    const path = fc
      .tuple(fc.constantFrom("", "a/", "a/b/"), fc.nat(120))
      .map(([folder, n]) => `${folder}f${n}`);
    const changes = fc.dictionary(path, fc.option(fc.constantFrom("x", "y"), { freq: 2 }), {
      maxKeys: 400,
      size: "max",
    });
    await fc.assert(
      fc.asyncProperty(fc.array(changes, { minLength: 1, maxLength: 5 }), async (steps) => {
        const expected = new Map();
        let snapshot = await edited(empty, { keep: "" });
        expected.set("keep", "");
        for (const step of steps) {
          const differing = Object.keys(step).filter(
            (path) => (expected.get(path) ?? null) !== step[path],
          );
          const next = await edited(snapshot, step);
          expect((await snapshot.diff(next)).map(({ path }) => path)).toEqual(differing.sort());
          for (const [path, text] of Object.entries(step)) {
            if (text === null) expected.delete(path);
            else expected.set(path, text);
          }
          snapshot = next;
        }
        expect(await contents(snapshot)).toEqual(
          [...expected].sort(([a], [b]) => (a < b ? -1 : 1)),
        );
        expect((await edited(empty, Object.fromEntries(expected))).hash).toBe(snapshot.hash);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test("writes a few kilobytes for one change among 5,000 files in one folder", async () => {
    const snapshot = await edited(empty, many(5000));
    const { objects: written } = await snapshot.edit({ "f7.txt": "changed" });
    expect([...written.values()].reduce((sum, bytes) => sum + bytes.length, 0)).toBeLessThan(
      10_000,
    );
  });

  test("keeps its format, since stored conversations name it by hash", async () => {
    const snapshot = await edited(empty, many(100, "data/"));
    expect(snapshot.hash).toMatchInlineSnapshot(
      `"e14dae8bb9d32cefd495d1994358ec55787e875402b70b088870249dad39b024"`,
    );
  });

  test("takes names that objects have too", async () => {
    const files = [
      ["__proto__", "a"],
      ["constructor/hash", "b"],
      ["folder", "c"],
    ];
    expect(await contents(await edited(empty, Object.fromEntries(files)))).toEqual(files);
  });

  test("refuses a path that is both a file and a folder, unless one makes way", async () => {
    const snapshot = await edited(empty, { a: "file", "b/c": "inside" });
    await expect(snapshot.edit({ "a/x": "" })).rejects.toThrow(
      '"a" cannot be both a file and a folder',
    );
    await expect(snapshot.edit({ b: "" })).rejects.toThrow('"b" cannot be both');
    expect(
      await contents(await edited(snapshot, { a: null, "a/x": "1", "b/c": null, b: "2" })),
    ).toEqual([
      ["a/x", "1"],
      ["b", "2"],
    ]);
  });

  test("refuses a file over 100 MB by name", async () => {
    await expect(empty.edit({ "big.bin": new Uint8Array(MAX_FILE_BYTES + 1) })).rejects.toThrow(
      "big.bin is 101 MB. A file may be at most 100 MB.",
    );
  });

  test("keeps only the bytes of a view, as they were when written", async () => {
    const buffer = new Uint8Array(1000).fill(7);
    const snapshot = await edited(empty, { view: buffer.subarray(0, 2) });
    buffer.fill(0);
    const stored = await snapshot.read("view");
    expect([[...stored], stored.buffer.byteLength]).toEqual([[7, 7], 2]);
  });

  test("reaches the files of a folder whose node is also a file's content", async () => {
    const inner = await edited(empty, { secret: "kept" });
    const outer = await edited(empty, { copy: objects.get(inner.hash), "z/secret": "kept" });
    const reached = await reachable(read, { snapshots: [outer.hash], outputs: [] });
    expect(reached).toEqual(new Set([outer.hash, inner.hash, (await inner.stat("secret")).hash]));
  });
});

describe("a path", () => {
  test.each([
    ["./a//b.txt", "a/b.txt"],
    ["/workspace/a.txt", "a.txt"],
    ["a\\b.txt", "a/b.txt"],
    ["a/../b.txt", "b.txt"],
    ["cafe\u0301.txt", "café.txt"],
  ])("%s is spelled %s", (given, normal) => expect(filePath(given)).toBe(normal));

  test.each([
    "../a",
    "a/../../b",
    "/etc/passwd",
    "/workspace/../a",
    "/workspaces/a",
    "C:\\a",
    "..\\a",
  ])("%s is outside the workspace", (path) =>
    expect(() => filePath(path)).toThrow("outside the workspace"),
  );

  test.each(["", ".", "a/", "a\0b", "x".repeat(2000)])("%j names no file", (path) =>
    expect(() => filePath(path)).toThrow("The path"),
  );

  test("that is taken gets a number", async () => {
    const snapshot = await edited(empty, { "a.csv": "", "a (2).csv": "", ".env": "", "d/x": "" });
    const paths = ["a.csv", ".env", "d", "new"].map((path) => unusedPath(snapshot, path));
    expect(await Promise.all(paths)).toEqual(["a (3).csv", ".env (2)", "d (2)", "new"]);
  });
});

describe("a run's changes, when the user edited meanwhile", () => {
  async function merged(original, user, run) {
    const base = await edited(empty, original);
    const current = await edited(base, user);
    const { files, conflicts } = await rebase(run, base, current);
    return { files: Object.fromEntries(await contents(await edited(current, files))), conflicts };
  }

  test("merge by file and by line", async () => {
    expect(
      await merged(
        { a: "1\n2\n3\n", b: "b" },
        { a: "one\n2\n3\n", c: "c" },
        { a: "1\n2\nthree\n", b: null },
      ),
    ).toEqual({
      files: { a: "one\n2\nthree\n", c: "c" },
      conflicts: [],
    });
  });

  test("lose a conflict, but are kept", async () => {
    expect(
      await merged(
        { a: "0", b: "0", c: "0" },
        { a: "user", b: "user", c: null, d: "user" },
        { a: "run", b: null, c: "run", "d/e": "run" },
      ),
    ).toEqual({
      files: {
        a: "user",
        "a.conflict": "run",
        b: "user",
        "c.conflict": "run",
        d: "user",
        "d.conflict/e": "run",
      },
      conflicts: [
        { path: "a", keptAs: "a.conflict" },
        { path: "b" },
        { path: "c", keptAs: "c.conflict" },
        { path: "d/e", keptAs: "d.conflict/e" },
      ],
    });
  });
});

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { makeZip, zipOf } from "../../e2e/support/zip.js";
import { lacking } from "../../scripts/extras.js";
import { creation, move, removal } from "../workspace/file-operations";
import { asProject } from "../workspace/transfer/project";
import { listZip } from "../workspace/transfer/read-zip";
import { OpenPlayground } from "./playground";

const model = { baseURL: "https://scripted.invalid", name: "unused" };
const start = async (files) =>
  (await (await OpenPlayground.start({ model })).create({ files })).files;

async function contents(files) {
  const entries = (await files.list()).map(async (path) => [
    path,
    Buffer.from(await files.read(path)).toString("latin1"),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

describe("importZip", () => {
  test.each([
    ["UTF-8 with the flag", { name: "d/café.txt", flags: 0x800 }],
    ["UTF-8 without the flag (Linux)", { name: "d/café.txt" }],
    ["decomposed (macOS)", { name: "d/cafe\u0301.txt" }],
    ["backslashes (PowerShell)", { name: "d\\café.txt" }],
    ["a leading dot, uncompressed", { name: "./d/café.txt", method: 0 }],
  ])("reads a name written as %s", async (_name, entry) => {
    const files = await start();
    const wrapping = ["d/", "e\\", "__MACOSX/d/._café.txt", "d/.DS_Store"].map((name) => ({
      name,
    }));
    expect(await files.importZip(makeZip([...wrapping, { ...entry, data: "x" }]))).toEqual({
      skipped: [],
    });
    expect(await contents(files)).toEqual({ "d/café.txt": "x" });
  });

  test("names that are not UTF-8 are read in the given encoding, as Western with a note, or refused", async () => {
    const zip = (name) => makeZip([{ name: Buffer.from(name, "latin1"), data: "x" }]);
    const files = await start();
    expect((await files.importZip(zip("caf\x82.txt"))).note).toMatch(/not UTF-8.*"café.txt"/);
    const japanese = zip("\x94\x84\x95\x5c.csv");
    await expect(files.importZip(japanese)).rejects.toThrow(/not UTF-8.*"shift_jis"/);
    expect(await files.importZip(japanese, { encoding: "shift_jis" })).toEqual({ skipped: [] });
    expect(await contents(files)).toEqual({ "café.txt": "x", "売表.csv": "x" });
    await expect(files.importZip(japanese, { encoding: "jp" })).rejects.toThrow('no encoding "jp"');
  });

  test.each([
    [{ name: "../a" }, "unsafe"],
    [{ name: "d\\..\\..\\a" }, "unsafe"],
    [{ name: "/workspace/a" }, "unsafe"],
    [{ name: "C:/a" }, "unsafe"],
    [{ name: "link", data: "good", mode: 0o120777 }, "symbolic link"],
    [{ name: "a", data: "x", flags: 1 }, "encrypted"],
    [{ name: "a", data: "x", method: 12 }, "method 12"],
    [{ name: "a", data: "x", crc: 1 }, "wrong checksum"],
    [{ name: "a", data: "x".repeat(1e7), size: 5 }, "longer than it says"],
    [{ name: "a", data: "x", size: 5 }, "shorter than it says"],
    [{ name: "a", size: 101 * 2 ** 20 }, "at most 100 MB"],
    [{ name: "good", data: "earlier" }, "duplicate"],
    [{ name: "mine/a" }, "A file and a folder"],
  ])("skips odd entry %# and says why", async (entry, reason) => {
    const files = await start({ mine: "1" });
    const { skipped } = await files.importZip(makeZip([entry, { name: "good", data: "2" }]));
    expect(skipped).toEqual([{ path: entry.name, reason: expect.stringContaining(reason) }]);
    expect(await contents(files)).toEqual({ good: "2", mine: "1" });
  });

  test.each([
    [
      "more than 500 MB",
      () => makeZip(Array.from({ length: 6 }, (_, n) => ({ name: `${n}`, size: 99 * 2 ** 20 }))),
    ],
    [
      "more than 50,000 files",
      () => makeZip(Array.from({ length: 50_001 }, (_, n) => ({ name: `${n}`, method: 0 }))),
    ],
    ["not a zip file", () => Buffer.from("plain text")],
    ["damaged", () => zipOf({ a: "x" }).subarray(0, 40)],
  ])("refuses what is %s, and changes nothing", { timeout: 60_000 }, async (message, archive) => {
    const files = await start();
    await expect(files.importZip(archive())).rejects.toThrow(message);
    expect(await files.list()).toEqual([]);
  });

  test("never lets wrong bytes in, whichever byte of the archive is changed", async () => {
    const archive = zipOf({ a: "first ".repeat(20), b: "second" });
    await fc.assert(
      fc.asyncProperty(fc.nat(archive.length - 1), fc.nat(255), async (at, byte) => {
        const files = await start();
        await files
          .importZip(Uint8Array.from(archive).with(at, byte))
          .catch((error) => expect(error.name).toBe("Failure"));
        for (const text of Object.values(await contents(files)))
          expect(["first ".repeat(20), "second"]).toContain(text);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("gives back what exportZip wrote, top folder included", async () => {
    const original = await start(
      Object.fromEntries([
        ["top/__proto__", "a"],
        ["top/空 é", ""],
        ["top/big", Uint8Array.from({ length: 600_000 }, (_, n) => n ** 2 % 251)],
      ]),
    );
    const copy = await start();
    await copy.importZip(await original.exportZip());
    expect(copy.saved.hash).toBe(original.saved.hash);
  });

  test("changes nothing when cancelled halfway", async () => {
    const files = await start();
    const listing = await listZip(
      makeZip(Array.from({ length: 600 }, (_, n) => ({ name: `${n}` }))),
    );
    const cancel = new AbortController();
    await expect(
      files.import(listing.files, { signal: cancel.signal, onProgress: () => cancel.abort() }),
    ).rejects.toThrow("aborted");
    expect(await files.list()).toEqual([]);
  });
});

test("a project loses its top folder and what git ignores, with its packages set apart", async () => {
  const inside = {
    ".gitignore": "\uFEFFnode_modules/\r\ndist\r\n*.log\r\n/secret\r\n",
    ".git/HEAD": "",
    "a.log": "",
    "A.LOG": "",
    "dist/node_modules/x.js": "",
    "node_modules/p/dist/index.js": "",
    secret: "",
    "src/.gitignore": "!keep.log",
    "src/keep.log": "",
    "src/secret": "",
  };
  const project = await asProject(
    await listZip(
      makeZip(Object.entries(inside).map(([name, data]) => ({ name: `repo-main/${name}`, data }))),
    ),
  );
  const paths = (items) => items.map(({ path }) => path);
  expect([
    project.topFolder,
    paths(project.files),
    paths(project.skipped),
    paths(project.packages.files),
  ]).toEqual([
    "repo-main",
    [".gitignore", ".git/HEAD", "A.LOG", "src/.gitignore", "src/keep.log", "src/secret"],
    ["a.log", "dist/", "secret"],
    ["node_modules/p/dist/index.js"],
  ]);
});

describe("a patch", () => {
  beforeEach(({ skip }) => skip(...lacking("git")));

  /** What real git makes of the patch, in a folder that holds `original`. */
  function applied(original, patch) {
    const folder = mkdtempSync(join(tmpdir(), "patch-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [path, data] of Object.entries(original)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), data);
    }
    execFileSync("git", ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"], {
      cwd: folder,
      input: patch,
    });
    const found = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const paths = found.map(({ path, parentPath = path, name }) => join(parentPath, name));
    return Object.fromEntries(
      paths.map((path) => [relative(folder, path), readFileSync(path, "latin1")]),
    );
  }

  test("takes git from the files as brought in to the files as they are", {
    timeout: 60_000,
  }, async () => {
    const lines = fc
      .array(fc.constantFrom("a\n", "b\r\n", "\n", "-- é\n", "\uFEFF", "\\ c", "\r"), {
        maxLength: 15,
      })
      .map((each) => each.join(""));
    const content = fc.oneof(
      { arbitrary: lines, weight: 3 },
      { arbitrary: fc.uint8Array({ maxLength: 200, size: "max" }), weight: 1 },
    );
    const tree = fc.dictionary(
      fc.constantFrom("a.txt", "d/b c.txt", 'é "q".txt', "d/e/空"),
      content,
      { noNullPrototype: true },
    );
    await fc.assert(
      fc.asyncProperty(tree, tree, async (original, edited) => {
        const files = await start(original);
        await files.change({
          ...Object.fromEntries(Object.keys(original).map((path) => [path, null])),
          ...edited,
          changed: "",
        });
        expect(applied(original, await files.exportPatch())).toEqual(await contents(files));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("leaves out later imports, and follows a file that became a folder", async () => {
    const files = await start({ a: "1\n" });
    await files.change({ a: null, "a/b": "2\n" });
    await files.importZip(zipOf({ later: "3\n" }));
    expect(applied({ a: "1\n", later: "3\n" }, await files.exportPatch())).toEqual({
      "a/b": "2\n",
      later: "3\n",
    });
  });
});

test("files and folders are made, moved and removed, but never overwritten", async () => {
  const files = await start({ "d/a": "1", "d/e/b": "2", dd: "3" });
  await files.change((now) => move(now, "d", "d2/inner"));
  await files.change((now) => creation(now, "new.js"));
  await files.change((now) => removal(now, "d2/inner/e"));
  expect(await contents(files)).toEqual({ "d2/inner/a": "1", dd: "3", "new.js": "" });
  await expect(files.change((now) => move(now, "dd", "d2"))).rejects.toThrow("d2 already exists");
  await expect(files.change((now) => creation(now, "./dd"))).rejects.toThrow("dd already exists");
});

test("the user's edit of an older version merges, and wins a conflict", async () => {
  const files = await start({ a: "1\n2\n3\n", b: "1\n" });
  const before = files.saved;
  await files.change({ a: "1\n2\nagent\n", b: "agent\n" });
  expect(await files.merge({ a: "user\n2\n3\n", b: "user\n" }, async () => before)).toEqual([
    { path: "b", keptAs: "b.conflict" },
  ]);
  expect(await contents(files)).toEqual({
    a: "user\n2\nagent\n",
    b: "user\n",
    "b.conflict": "agent\n",
  });
});

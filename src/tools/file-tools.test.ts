import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toBytes } from "../workspace/files";
import { Snapshot } from "../workspace/snapshot";
import { editFile } from "./edit-file";
import { listFiles } from "./list-files";
import { cutMiddle } from "./long-output";
import { readFile } from "./read-file";
import { searchText } from "./search-text";

async function use(tool, input, contents, maxOutputLength = 20_000) {
  const edit = await new Snapshot(async () => {}).edit(contents);
  const files = new Snapshot(async (hash) => edit.objects.get(hash), edit.change.snapshot);
  return tool.prepare(input)({ files, maxOutputLength, readText: (path) => files.readText(path) });
}

describe("read_file", () => {
  const read = async (input, text, max) =>
    (await use(readFile, { path: "f", ...input }, { f: text }, max)).output;

  test.each(["\n", "\r\n", "\r"])("pages through lines that end in %j", async (ending) => {
    const text = `\uFEFF${["a", "b", "c", "d", ""].join(ending)}`;
    expect(await read({ limit: "2", offset: null }, text)).toBe(
      `a${ending}b${ending}\n[Lines 1 to 2 of 4. For more, use offset 3.]`,
    );
    expect(await read({ offset: 3 }, text)).toBe(`c${ending}d${ending}`);
  });

  test("gives the whole of any text to a reader who follows its notes", async () => {
    const line = fc.tuple(
      fc.constantFrom("x", "😀"),
      fc.nat(400),
      fc.constantFrom("\n", "\r\n", ""),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 12 }), async (lines) => {
        const text = `.${lines.map(([character, count, ending]) => character.repeat(count) + ending).join("")}`;
        let whole = "";
        for (let next = {}; next; ) {
          const page = await read(next, text, 400);
          expect(page.length <= 400 && page.isWellFormed()).toBe(true);
          const note = /\n\[.*offset (\d+)(?: and column (\d+))?\.\]$/.exec(page);
          whole += page.slice(0, note?.index);
          next = note && { offset: note[1], column: note[2] };
        }
        expect(whole).toBe(text);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test.each([
    [{ path: "missing" }, '"missing" does not exist'],
    [{ path: "folder" }, "is a folder"],
    [{ path: "../f" }, "outside the workspace"],
    [{ path: "latin1" }, "is not UTF-8 text"],
    [{ path: "f", offset: 9 }, "f has 1 lines"],
    [{ file: "f" }, "path: Invalid input: expected string"],
  ])("explains %j", (input, message) =>
    expect(
      use(readFile, input, { f: "x", "folder/a": "", latin1: Uint8Array.of(99, 233) }),
    ).rejects.toThrow(message),
  );
});

describe("edit_file", () => {
  const edit = async (text, old_text, new_text, more) =>
    (await use(editFile, { path: "f", old_text, new_text, ...more }, { f: text })).files.f;

  test("changes only the match, and takes the new text literally", async () => {
    expect(await edit("\uFEFFa = 1\nb = 2", "1", "$& $1")).toBe("\uFEFFa = $& $1\nb = 2");
  });

  test("keeps the file's line endings", async () => {
    expect(await edit("a\r\nb\r\nc\r\n", "a\nb", "a\nx\nb")).toBe("a\r\nx\r\nb\r\nc\r\n");
  });

  test.each([
    ["trailing space", "keep  \na  \nb\nkeep’", "a\nb", "c", "keep  \nc\nkeep’"],
    ["space within a line", "f(a,\t  b);", "a, b", "b, a", "f(b, a);"],
    ["typographic quotes", "“x” and “it’s” – “y”", `"it's" -`, "z", "“x” and z “y”"],
    [
      "spaces for tabs",
      "{\r\n\tif (a)\r\n\t\tb();\r\n}",
      "  if (a)\n    b();\n",
      "  if (a)\n    c();\n  d();\n",
      "{\r\n\tif (a)\r\n\t\tc();\r\n\td();\r\n}",
    ],
    [
      "missing indentation",
      "    if (a) {\n      b();\n    }\n",
      "if (a) {\n  b();\n}",
      "if (a) {\n  if (b)\n    c();\n}",
      "    if (a) {\n      if (b)\n        c();\n    }\n",
    ],
    [
      "punctuation in a line that stays",
      "s = 'it’s “ok”'; \nx = 1",
      `s = 'it's "ok"';\nx = 1`,
      `s = 'it's "ok"';\nx = 2`,
      "s = 'it’s “ok”'; \nx = 2",
    ],
    ["a whole line to remove", "a\n\tb \n\tc\n", "  b\n", "", "a\n\tc\n"],
    ["a leading line break", "a\r\n\tb\r\n", "\n  b", "", "a\r\n"],
    ["mixed line endings", "a\r\nb\nc\nd\r\n", "b\nc", "b\nx\nc", "a\r\nb\nx\nc\nd\r\n"],
  ])("forgives %s", async (_name, text, old, replacement, expected) => {
    expect(await edit(text, old, replacement)).toBe(expected);
  });

  test("does not forgive a join of words or lines, or a loose match in two places", async () => {
    await expect(edit("ab", "a b", "c")).rejects.toThrow("is not in f");
    await expect(edit("a\nb", "a b", "c")).rejects.toThrow("is not in f");
    await expect(edit("max = 1", " x = 1", "c")).rejects.toThrow("is not in f");
    await expect(edit("a b c", "a b\n", "c")).rejects.toThrow("is not in f");
    await expect(edit("a  b\na\tb", "a b", "c")).rejects.toThrow("matches 2 places");
  });

  test("refuses no match, no change, and several matches unless told", async () => {
    await expect(edit("a a", "b", "c")).rejects.toThrow("is not in f");
    await expect(edit("a b", "a", "a")).rejects.toThrow("changes nothing");
    await expect(edit("a a", "a", "b")).rejects.toThrow("matches 2 places");
    await expect(edit("}\n}\n}", "}\n}", "")).rejects.toThrow("matches 2 places");
    expect(await edit("x\r\ny x\ny", "x\ny", "1\n2", { replace_all: true })).toBe("1\r\n2 1\n2");
    expect(await edit("aaa", "aa", "b", { replace_all: true })).toBe("ba");
    expect(await edit("a a", "a", "b", { replace_all: true })).toBe("b b");
  });
});

test("list_files sets packages apart until they are asked for", async () => {
  const files = { "a.txt": "abc", "app/node_modules/x/index.js": "" };
  expect((await use(listFiles, {}, files)).output).toBe(
    "a.txt (3 B)\napp/node_modules/ (not listed; pass it as path to look inside)",
  );
  expect((await use(listFiles, { path: "app/node_modules" }, files)).output).toBe(
    "app/node_modules/x/index.js (0 B)",
  );
});

describe("search_files", () => {
  const search = (options, files) =>
    searchText({
      ignoreCase: false,
      ...options,
      files: Object.entries(files).map(([path, data]) => ({ path, content: toBytes(data) })),
    });

  test("gives path and line, and names what it could not read", () => {
    const files = { "src/a.ts": "one\r\nTwo\r\n", "b.md": "two", "c.ts": Uint8Array.of(255) };
    expect(search({ pattern: "two$", glob: "*.ts", ignoreCase: true }, files).output).toBe(
      "src/a.ts:2: Two\n[Not searched, since they are not UTF-8 text: c.ts]",
    );
  });

  test("shows the match in a long line, and counts what it leaves out", () => {
    const { output } = search(
      { pattern: "needle" },
      { a: `${"x".repeat(5000)}needle\n`.repeat(120) },
    );
    expect(output).toMatch(/^a:1: …x{100}needle\n/);
    expect(output).toContain("The first 100 of 120 matches");
  });

  test("explains a broken pattern", () => {
    expect(search({ pattern: "a(" }, {})).toMatchObject({
      failed: true,
      output: expect.stringContaining("Unterminated group"),
    });
  });
});

test("long output keeps both ends and never splits a character", () => {
  expect(cutMiddle("1\n2\n3\n4\n5\n6\n7\n8\n9\n", 10, "out")).toBe(
    '1\n2\n\n[10 characters cut. To read them, call read_file with {"path":"out","offset":3}, or search_files on that path.]\n8\n9\n',
  );
  expect(cutMiddle("😀".repeat(100), 22, "out").isWellFormed()).toBe(true);
});

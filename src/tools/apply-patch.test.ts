import { structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Snapshot } from "../workspace/snapshot";
import { applyPatch } from "./apply-patch";

async function apply(contents, patch) {
  const edit = await new Snapshot(async () => {}).edit(contents);
  const files = new Snapshot(async (hash) => edit.objects.get(hash), edit.change.snapshot);
  return applyPatch.prepare({ patch })({ files });
}

const wrap = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
const update = async (text, chunks) =>
  (await apply({ f: text }, wrap(`*** Update File: f\n${chunks}`))).files.f;

test("adds, deletes, updates and moves, each section seeing those before it", async () => {
  const patch = wrap(
    [
      "*** Add File: new/a.txt\n+one\n\n+three\n",
      "*** Delete File: old",
      "*** Update File: b\n*** Move to: c\n-b\n+c",
      "*** Update File: c\n@@\n c\n+d",
      "*** Update File: image\n*** Move to: picture",
    ].join("\n"),
  );
  expect(await apply({ old: "", b: "b\n", image: Uint8Array.of(255) }, patch)).toEqual({
    output: "Added new/a.txt\nDeleted old\nMoved b to c\nUpdated c\nMoved image to picture",
    files: {
      "new/a.txt": "one\n\nthree\n",
      old: null,
      b: null,
      c: "c\nd\n",
      image: null,
      picture: Uint8Array.of(255),
    },
  });
});

test.each([
  ["the first match", "x\nx\n", "-x\n+y", "y\nx\n"],
  ["the match after an anchor", "a\nx\nb\nx\n", "@@ b\n-x\n+y", "a\nx\nb\ny\n"],
  ["stacked anchors", "A\n f\nx\nB\n f\nx\n", "@@ B\n@@ f\n-x\n+y", "A\n f\nx\nB\n f\ny\n"],
  ["an anchor repeated as a kept line", "a\nx\n", "@@ a\n a\n-x\n+y", "a\ny\n"],
  ["a unified diff's numbers", "x\n", "@@ -1,1 +1,1 @@\n-x\n+y", "y\n"],
  [
    "the match that those numbers point to",
    "x\n-\n-\nx\n",
    "@@ -4,1 +4,1 @@ b() {\n-x\n+y",
    "x\n-\n-\ny\n",
  ],
  [
    "chunks that share a kept line",
    "a\nb\nc\nd\n",
    " a\n-b\n+B\n c\n@@\n c\n-d\n+D",
    "a\nB\nc\nD\n",
  ],
  ["added lines before a gap, at the end", "a\n\nb\n", "@@\n+z\n", "a\n\nb\nz\n"],
  ["chunks in order", "x\nx\n", "@@\n-x\n+1\n@@\n-x\n+2", "1\n2\n"],
  ["the end of the file", "x\nx\n", "-x\n+y\n*** End of File", "x\ny\n"],
  ["added lines alone, at the end", "a\nb", "@@\n+z\n@@\n-a\n+A", "A\nb\nz\n"],
  ["an empty file", "", "+a", "a\n"],
  ["an exact match over an earlier loose one", "  x\nx\n", "-x\n+y", "  x\ny\n"],
  [
    "other spacing, which kept lines keep",
    "\tkeep  \n  old\n",
    " keep\n-old\n+new",
    "\tkeep  \nnew\n",
  ],
  ["typographic punctuation", "“a” – it’s\nold\n", ` "a" - it's\n-old\n+new`, "“a” – it’s\nnew\n"],
  ["an empty line as a kept one", "a\n\nb\n", " a\n\n-b\n+c", "a\n\nc\n"],
  ["gaps around chunks", "a\nb\n", "\n@@\n-a\n+A\n\n@@\n-b\n+B\n\n", "A\nB\n"],
  [
    "CRLF, a mark and a stray ending",
    "\uFEFFa\r\nb\nc",
    "-a\n+A\n b\n+new",
    "\uFEFFA\r\nb\nnew\r\nc\r\n",
  ],
  [
    "a quoted header as a kept line",
    "a\n*** Add File: x\nb\n",
    " a\n *** Add File: x\n-b",
    "a\n*** Add File: x\n",
  ],
])("takes %s", async (_name, text, chunks, expected) =>
  expect(await update(text, chunks)).toBe(expected),
);

test.each([
  "<<EOF\n*** Begin Patch\n*** Update File: f\n-a\n+b\n*** End Patch\nEOF\n",
  "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: f\n-a\n+b\n*** End Patch\nEOF",
  "```diff\n*** Begin Patch\n*** Update File: f\n-a\n+b\n*** End Patch\n```",
  "\n  *** Begin Patch \n  *** Update File: ./f \n-a\n+b\n *** End Patch  \n",
  "*** Begin Patch\r\n*** Update File: f\r\n-a\r\n+b\r\n*** End Patch\r\n",
])("unwraps %j", async (patch) =>
  expect((await apply({ f: "a\n" }, patch)).files).toEqual({ f: "b\n" }),
);

test.each([
  ["--- a/f\n+++ b/f", 'Line 1 of the patch: A patch must begin with "*** Begin Patch"'],
  ["*** Begin Patch\n*** Add File: g\n+cut", "Line 3 of the patch: A patch must end"],
  [wrap(""), "names no file"],
  [wrap("hello"), 'Line 2 of the patch: Expected "*** Add File: "'],
  [wrap("*** Add File: g\nplain"), "Line 3 of the patch: Each line of a new file"],
  [wrap("*** Update File: f\n a\nplain"), "Line 4 of the patch: Each line of a change"],
  [wrap("*** Update File: f"), "changes nothing"],
  [wrap("*** Update File: f\n@@"), "No lines follow"],
  [
    wrap("*** Add File: g\n+\n*** Update File: f\n-z"),
    "Line 5 of the patch: f does not have these lines:\nz",
  ],
  [wrap("*** Update File: f\n@@ z\n-a"), "does not have these lines:\nz"],
  [wrap("*** Update File: f\n-a\n*** End of File"), "does not have these lines:\na"],
  [wrap("*** Update File: missing\n-a"), '"missing" does not exist'],
  [wrap("*** Delete File: folder"), "is a folder"],
  [wrap("*** Delete File: f\n*** Delete File: f"), "removed earlier"],
  [wrap("*** Update File: f\n*** Move to: ../f"), "outside the workspace"],
])("refuses %j", (patch, message) =>
  expect(apply({ f: "a\nb\n", "folder/x": "" }, patch)).rejects.toThrow(message),
);

const move = (from, to) => `*** Update File: ${from}\n*** Move to: ${to}`;
const THREE = { a: "A\n", b: "B\n", "folder/c": "C\n" };

test.each([
  ["a file", [move("a", "b")], "Line 2 of the patch: b already exists"],
  ["a file, with changes", [`${move("a", "./b")}\n-A\n+Z`], "b already exists"],
  ["a file that is deleted later", [move("a", "b"), "*** Delete File: b"], "before the move"],
  ["a file that was added", ["*** Add File: n\n+N", move("a", "n")], "Line 4 of the patch: n al"],
  ["a file that was moved there", [move("a", "n"), move("b", "n")], "n already exists"],
  ["a folder", [move("a", "folder")], "folder is a folder"],
  ["a folder that was added", ["*** Add File: n/x", move("a", "n")], "n is a folder"],
  ["a path under a file", [move("a", "b/a")], /^Line 2 .*both a file and a folder/],
  ["itself", [move("a", "./a")], "changes nothing"],
])("refuses a move onto %s", (_name, sections, message) =>
  expect(apply(THREE, wrap(sections.join("\n")))).rejects.toThrow(message),
);

test("moves onto a name that the patch has freed", async () => {
  const swap = [move("a", "t"), move("b", "a"), move("t", "b")];
  const patch = wrap([...swap, "*** Delete File: folder/c", move("a", "folder")].join("\n"));
  const bytes = (text) => new TextEncoder().encode(text);
  expect((await apply(THREE, patch)).files).toEqual({
    a: null,
    t: null,
    b: bytes("A\n"),
    folder: bytes("B\n"),
    "folder/c": null,
  });
});

test("an add says whether it replaced a file, and never replaces a folder", async () => {
  const sections = ["a", "n", "n"].map((path) => `*** Add File: ${path}\n+new`);
  const patch = wrap([...sections, "*** Delete File: b", "*** Add File: b"].join("\n"));
  expect((await apply(THREE, patch)).output.split("\n")).toEqual([
    "Replaced a, which already existed",
    "Added n",
    "Replaced n, which already existed",
    "Deleted b",
    "Added b",
  ]);
  await expect(apply(THREE, wrap("*** Add File: folder"))).rejects.toThrow(/^Line 2 .*folder/);
});

test("turns any text into any other, given their diff", () => {
  const text = fc
    .array(fc.constantFrom("a", " a", "", "+", "@@", "*** End of File"), { minLength: 1 })
    .map((lines) => `top\n${lines.join("\n")}\n`);
  return fc.assert(
    fc.asyncProperty(text, text, async (from, to) => {
      fc.pre(from !== to);
      const [{ lines }] = structuredPatch("f", "f", from, to, "", "", { context: 99 }).hunks;
      expect(await update(from, lines.join("\n"))).toBe(to);
    }),
    { seed: 1, numRuns: 200 },
  );
});

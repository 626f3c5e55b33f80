import { structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CRASH, damagedText, holds, oddPath, patience } from "../../e2e/support/fuzz.js";
import { Snapshot } from "../workspace/snapshot";
import { treeChecker } from "../workspace/transfer/check-trees";
import { applyPatch } from "./apply-patch";

const workspace = (files) => new Snapshot(async () => {}).with(files);
const apply = async (files, patch) => (await applyPatch.prepare({ patch })({ files })).files;
const wrap = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

test("a diff in many chunks gives the new text, with the file's own line endings", patience, () => {
  const fate = fc.oneof({ weight: 3, arbitrary: fc.constant(" ") }, fc.constantFrom("-", "+"));
  const word = fc.constantFrom("x", "\t", "@@", "+", "-", "*** End Patch", "$&", "é😀", "\u2028");
  const lines = fc.array(fc.tuple(fate, word), { maxLength: 40, size: "max" });
  const ending = fc.constantFrom("\n", "\r\n", "\r");
  const context = fc.integer({ min: 1, max: 3 });
  return holds(60, lines, ending, context, fc.boolean(), async (lines, end, context, numbered) => {
    const without = (sign) =>
      `top\n${lines.map(([fate, word], n) => (fate === sign ? "" : `${word}${n}\n`)).join("")}`;
    const [from, to] = [without("+"), without("-")];
    fc.pre(from !== to);
    const chunks = structuredPatch("f", "f", from, to, "", "", { context }).hunks.flatMap(
      ({ oldStart, newStart, lines }) => [
        numbered ? `@@ -${oldStart} +${newStart} @@` : "@@",
        ...lines,
      ],
    );
    const files = await workspace({ f: from.replaceAll("\n", end) });
    expect(await apply(files, wrap("*** Update File: f", ...chunks))).toEqual({
      f: to.replaceAll("\n", end),
    });
  });
});

/** Every file can be read by the name that it is listed under, and an archive would take them. */
async function expectSound(files) {
  for (const { path } of await files.list()) await files.read(path);
  const fits = async ({ hash, size }) => (await files.readObject(hash)).length === size;
  await treeChecker(files.readObject, fits)(files.hash);
}

test(
  "a damaged patch is refused with its line, or leaves a sound workspace",
  patience,
  async () => {
    const files = await workspace({
      a: "one\ntwo\nthree\n",
      "b/c": "x\n",
      bytes: Uint8Array.of(255),
    });
    const path = fc.oneof(fc.constantFrom("a", "b/c", "bytes", "new"), oddPath);
    const change = fc.constantFrom(
      "@@\n one\n-two\n+2",
      "@@ two\n-three\n*** End of File",
      "+more",
    );
    const section = fc.oneof(
      path.map((path) => `*** Add File: ${path}\n+one\n+two`),
      path.map((path) => `*** Delete File: ${path}`),
      fc.tuple(path, change).map(([path, change]) => `*** Update File: ${path}\n${change}`),
      path.map((path) => `*** Update File: a\n*** Move to: ${path}`),
    );
    const whole = fc.array(section, { minLength: 1, maxLength: 2 }).map((all) => wrap(...all));
    const tokens = ["\n", "\r", "\n@@", "\n@@ -9 +9", "\n-", "\n+", "\n ", "\n*** End of File\n"];

    await holds(200, fc.oneof(whole, damagedText(whole, tokens)), async (patch) => {
      const changes = await apply(files, patch).catch(({ message }) => {
        expect(message).toMatch(/^Line \d+ of the patch: /);
        expect(message).not.toMatch(CRASH);
      });
      await expectSound(await files.with(changes ?? {}));
    });
  },
);

test.each(["./c:/a", "\u0344".repeat(600)])(
  "a name that could not be read back is refused",
  async (path) =>
    expect(apply(await workspace({}), wrap(`*** Add File: ${path}`))).rejects.toThrow("Line 2"),
);

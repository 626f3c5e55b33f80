import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { lacking } from "../../scripts/extras.js";
import { mergeLines } from "./line-merge";

const taking = (regions, side) =>
  regions.map((region) => (typeof region === "string" ? region : region[side])).join("");

test("agrees with git on which merges are clean, and on their text", ({ skip }) => {
  skip(...lacking("git"));
  const cwd = mkdtempSync(join(tmpdir(), "merge-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const fate = fc.constantFrom(...Array(12).fill("keep"), "drop", "change", "add");
  const edited = (fates, side) =>
    fates
      .map(
        (fate, n) =>
          ({ keep: `${n}\n`, drop: "", change: `${side}${n}\n`, add: `${n}\n${side}${n}\n` })[fate],
      )
      .join("");
  const fates = fc.array(fate, { minLength: 10, maxLength: 10 });

  fc.assert(
    fc.property(fates, fates, (ours, theirs) => {
      const texts = {
        ours: edited(ours, "o"),
        base: edited(Array(10).fill("keep"), ""),
        theirs: edited(theirs, "t"),
      };
      for (const [name, text] of Object.entries(texts)) writeFileSync(join(cwd, name), text);
      const git = (...flags) =>
        spawnSync("git", ["merge-file", "-p", ...flags, ...Object.keys(texts)], {
          cwd,
          encoding: "utf8",
        });
      const regions = mergeLines(texts);
      expect(regions.length === 1).toBe(git().status === 0);
      expect(taking(regions, "ours")).toBe(git("--diff3", "--ours").stdout);
    }),
    { seed: 5, numRuns: 100 },
  );
});

test.each(["\n", "\r\n", "\r"])(
  "merges the two ends of a long file whose lines end in %j",
  (end) => {
    const lines = Array.from({ length: 20_000 }, (_, n) => (n % 2 ? "}" : `line ${n}`));
    const text = (first, last) => [first, ...lines, last].join(end);
    expect(
      mergeLines({ base: text("a", "z"), ours: text("A", "z"), theirs: text("a", "Z") }),
    ).toEqual([text("A", "Z")]);
  },
);

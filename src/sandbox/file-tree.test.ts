import fc from "fast-check";
import { expect, test } from "vitest";
import { type Content, FileTree } from "./file-tree";

const path = fc
  .array(fc.constantFrom("a", "b", "__proto__"), { minLength: 1, maxLength: 3 })
  .map((names) => names.join("/"));
const content: fc.Arbitrary<Content> = fc.oneof(
  fc.constantFrom(null, "folder" as const),
  fc.uint8Array({ maxLength: 1, max: 1 }),
);

test("a copy that follows the changes stays alike", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.tuple(path, content))), (rounds) => {
      const [tree, copy] = [new FileTree(), new FileTree()];
      for (const round of rounds) {
        for (const change of round) tree.set(...change);
        copy.follow(tree.takeChanges());
      }
      expect(new Map(copy.takeEverything())).toEqual(new Map(tree.takeEverything()));
    }),
  );
});

test("what ends as it began is not a change", () => {
  const tree = new FileTree();
  tree.follow([["a", Uint8Array.of(1)]]);
  tree.set("a", Uint8Array.of(2));
  tree.set("a", Uint8Array.of(1));
  tree.set("b/c", Uint8Array.of(1));
  tree.set("b", null);
  expect(tree.takeChanges()).toEqual([]);
});

test("pruning removes only the folders that it empties", () => {
  const tree = new FileTree();
  tree.set("a/b/c/d", Uint8Array.of());
  tree.set("a/e", Uint8Array.of());
  tree.prune("a/b/c/d");
  tree.prune("a");
  expect(tree.descendants("")).toEqual(["a", "a/e"]);
});

import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("every test that docs/security.md names exists", () => {
  const page = readFileSync("docs/security.md", "utf8");
  const named = [...page.matchAll(/`((?:src|e2e)\/.+?)`( \|.*)?/g)];
  const missing = named.flatMap(([, path, rest = ""]) => {
    if (!existsSync(path)) return path;
    const source = readFileSync(path, "utf8");
    return [...rest.matchAll(/"(.+?)"/g)].flatMap(([, words]) =>
      source.includes(words) ? [] : `${path}: ${words}`,
    );
  });
  expect(named.length).toBeGreaterThan(9);
  expect(missing).toEqual([]);
});

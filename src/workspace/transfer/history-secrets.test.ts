import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash } from "../../../e2e/git/real-git.js";
import { lacking } from "../../../scripts/extras.js";
import { readFolder } from "../../cli/read-folder";

const START = `git init -q; git config user.name A; git config user.email a@example.com
  save() { git add -A; git commit -qm x; }
  mkdir api; for n in $(seq 40); do echo $n > api/file$n; done; save`;
const PAST = "echo KEY=1 > api/.env; save; rm api/.env; echo b > api/file1; save";
const UNSTAGED = "echo KEY=1 > .env; git add .env; git reset -q";

async function read(script: string) {
  const root = mkdtempSync(join(tmpdir(), "history-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  expect(bash(`set -e; ${START}\n${script}`, root)).toMatchObject({ exitCode: 0 });
  const { signal } = new AbortController();
  return { ...(await readFolder(root, { withPackages: false, signal })), root };
}

describe.skipIf(lacking("git")[0] || lacking("POSIX")[0])("a history", () => {
  test.each([
    [PAST, "api/.env"],
    [`${PAST}; git gc -q`, "api/.env"],
    [`${PAST}; git -c repack.useDeltaBaseOffset=false repack -qadf`, "api/.env"],
    ["cp api/file1 id_rsa; save; git reset -q --hard HEAD~", "id_rsa"],
    ["mkdir .kube .ssh; echo a | tee .kube/config .ssh/work; save", ".kube/config, .ssh/"],
    ["echo KEY=1 > .env; git add .env", ": .env"],
    [`${UNSTAGED}; git gc -q --cruft`, "staged but never committed"],
    ["git gc -q; rm -f .git/objects/pack/*.idx", "cannot be searched"],
  ])("is held back after %s", async (script, named) => {
    const { files, skipped } = await read(script);
    expect(skipped[0]).toEqual({ path: ".git/", reason: expect.stringContaining(named) });
    expect(files.filter(({ path }) => path.startsWith(".git/objects"))).toEqual([]);
  });

  test("comes in if it has no secret, without the files that nothing names", async () => {
    const harmless = "mkdir node_modules; touch node_modules/a.pem .env.example config; save";
    const { files, skipped, root } = await read(`${harmless}; git gc -q; ${UNSTAGED}`);
    const paths = files.map(({ path }) => path).join();
    expect(skipped.map(({ path }) => path)).toEqual([".env"]);
    expect(paths).toContain(".pack");
    expect(paths).not.toContain(bash("git hash-object .env", root).stdout.slice(2, 40));
  });

  test("an .npmrc leaves its registries behind, and no token", async () => {
    const lines = "@a:registry=https://me:TOKEN@a.invalid/TOKEN //a.invalid/:_authToken=TOKEN";
    const { files } = await read(`printf '%s\\n' ${lines} > .npmrc`);
    const bytes = await files.find(({ path }) => path === ".npmrc")?.read();
    expect(new TextDecoder().decode(bytes)).toMatch(
      /^#.*\n@a:registry=https:..a.invalid.left-out.\n$/,
    );
  });
});

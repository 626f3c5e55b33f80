// Compares the shell with what Bash and the real tools did. `e2e/shell/record.js` records that.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { recorded, written } from "../../../../e2e/shell/cases.js";
import { FILES } from "../../../../e2e/shell/files.js";
import { resolveLimits } from "../../limits";
import { MountedTree } from "../worker/mounted-tree";
import { Run } from "../worker/run";
import { runShell } from "./main";

const jq = readFileSync(createRequire(import.meta.url).resolve("jq-wasm/jq.wasm"), "base64");
const urls = { jq: `data:;base64,${jq}` };

async function shell(command) {
  const tree = new MountedTree();
  for (const [path, bytes] of Object.entries(FILES)) tree.set(path, new Uint8Array(bytes));
  const run = new Run({ limits: resolveLimits(), urls }, undefined, tree, () => {});
  const printed = { stdout: [], stderr: [] };
  // The page gets text, and this compares bytes.
  run.print = (stream, data) => printed[stream].push(Buffer.from(data));
  const state = { cwd: "/workspace", env: { TZ: "UTC" } };
  const { exitCode } = await runShell(command, state, { run });
  const stdout = Buffer.concat(printed.stdout).toString("latin1");
  return { exitCode, stdout, stderr: `${Buffer.concat(printed.stderr)}` };
}

const records = recorded();
const ofKind = (kind) => records.filter((record) => record.kind === kind);

test("every written command has been recorded", () => {
  for (const [kind, commands] of written())
    expect(ofKind(kind).map(({ command }) => command)).toEqual(commands);
});

describe("does as Bash and the real tools do", () => {
  const kinds = [...new Set(records.map(({ kind }) => kind))].filter((kind) => kind !== "refused");
  test.each(kinds)("%s", async (kind) => {
    for (const { command, stdout, exitCode, complains } of ofKind(kind)) {
      const { stderr, ...result } = await shell(command);
      expect
        .soft({ ...result, complains: stderr !== "" }, `${command}\n${stderr}`)
        .toEqual({ stdout, exitCode, complains });
    }
  });
});

test("what only the real tools can do fails, and says why", async () => {
  for (const { command, complains } of ofKind("refused")) {
    const { exitCode, stdout, stderr } = await shell(command);
    expect
      .soft({ complains, stdout, fails: exitCode > 0 }, command)
      .toEqual({ complains: false, stdout: "", fails: true });
    expect.soft(stderr, command).toMatch(/(not supported here|not available in this sandbox)\. \w/);
  }
});

test.each([
  [String.raw`echo 1 | grep '\d'`, "Use [0-9]"],
  [String.raw`echo 1 | awk '/\d/'`, "Use [0-9]"],
  ["echo Müller | tr ü u", "Use sed"],
])("%s warns, as the real tool's result is rarely what was meant", async (command, advice) => {
  expect((await shell(command)).stderr).toContain(advice);
});

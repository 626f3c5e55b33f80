// Code can replace the runtime around it, so any system call can arrive with any arguments. The
// worker's side is real here, and a stand-in for the engine makes the calls.
import fc from "fast-check";
import { expect, test } from "vitest";
import { holds, oddPath, oddValue, patience } from "../../../../e2e/support/fuzz.js";
import { Snapshot } from "../../../workspace/snapshot";
import { FileTree } from "../../file-tree";
import { resolveLimits } from "../../limits";
import { execute } from "./execute";
import { MountedTree } from "./mounted-tree";
import { Run } from "./run";

const FILES = { a: "one", "b/a.txt": "two", "package.json": '{"exports":{"./*":"./b/*"}}' };

const path = fc.oneof(fc.constantFrom("a", "b", "b/a.txt", "new", "/workspace/b", "."), oddPath);
const bytes = fc.uint8Array({ maxLength: 4 });
const size = fc.nat(9);
const text = fc.string();
const one = fc.constantFrom;
const recipe = one(
  '["NumberFormat",["en"],{}]',
  '["Collator"]',
  '["Segmenter"]',
  '["constructor"]',
);

const SIGNATURES = {
  write: [path, one("w", "a", "wx"), bytes],
  writeAt: [path, size, bytes],
  readAt: [path, size, size],
  truncate: [path, size],
  mkdir: [path, fc.boolean()],
  rmdir: [path, fc.boolean()],
  list: [path, fc.boolean()],
  unlink: [path],
  rename: [path, path],
  copy: [path, path, fc.boolean()],
  chdir: [path],
  resolve: [path, path, one("import", "require")],
  versions: [fc.array(path)],
  print: [one("stdout", "stderr"), fc.oneof(text, bytes)],
  report: [text, text],
  callHost: [text, text],
  giveRows: [size, one("[[1]]", "{")],
  decodeText: [one("utf-8", "utf-16le"), one({}), bytes],
  digest: [one("md5"), one(null, "00"), bytes],
  randomBytes: [size],
  parseUrl: [path, one(null, "http://127.0.0.1/")],
  intl: [recipe, one("format", "constructor", "__proto__"), one([{ number: "1" }])],
  segment: [recipe, text],
  constructor: [text],
};

const mostly = (usual) => fc.oneof({ weight: 6, arbitrary: usual }, oddValue);
const systemCall = fc.oneof(
  ...Object.entries(SIGNATURES).map(([name, args]) => fc.tuple(one(name), ...args.map(mostly))),
);

const filesIn = (tree) =>
  Object.fromEntries(
    tree
      .descendants("")
      .flatMap((path) => (tree.get(path) === "folder" ? [] : [[path, tree.get(path)]])),
  );

test(
  "a refused call changes nothing, and the page gets only what a workspace takes",
  patience,
  () =>
    holds(80, fc.array(systemCall, { maxLength: 25, size: "max" }), async (calls) => {
      const [inPage, inWorker] = [new FileTree(), new MountedTree()];
      for (const [path, text] of Object.entries(FILES))
        inPage.set(path, new TextEncoder().encode(text));
      inWorker.follow(structuredClone(inPage.takeChanges()));
      const posted = [];
      const job = { limits: resolveLimits({ outputBytes: 2000 }), hostNames: [] };
      const run = new Run(job, undefined, inWorker, (message) =>
        posted.push(structuredClone(message)),
      );

      const spoiled = [];
      function enter() {
        for (const [name, ...args] of calls) {
          const before = JSON.stringify(filesIn(inWorker));
          try {
            engine.hooks.call(name, args);
          } catch {
            if (JSON.stringify(filesIn(inWorker)) !== before) spoiled.push(name);
          }
        }
        if (!run.stopped) engine.hooks.call("exit", [7]);
      }
      const engine = { enter, discardJobs: () => true };
      const { exitCode } = await execute(run, { cwd: "/workspace", argv: [], env: {} }, engine);
      run.output.flush();
      expect([exitCode, spoiled]).toEqual([run.stopped ? 1 : 7, []]);

      const printed = posted.flatMap(({ batch = [] }) => batch.map(({ text }) => text));
      expect(Buffer.byteLength(printed.join(""))).toBeLessThanOrEqual(2000);
      for (const { name, json = "" } of posted.filter(({ type }) => type === "host_call"))
        expect([typeof name, typeof json]).toEqual(["string", "string"]);
      inPage.follow(inWorker.takeChanges());
      expect(filesIn(inPage)).toEqual(filesIn(inWorker));
      const workspace = await new Snapshot(async () => {}).with(filesIn(inPage));
      expect((await workspace.list()).map(({ path }) => path)).toEqual(
        Object.keys(filesIn(inPage)).sort(),
      );
    }),
);

// Code can replace the supervisor, so its terminal can print anything. The page's side is real here,
// and the machine is a stand-in that prints what it is given.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import {
  cuts,
  damaged,
  damagedText,
  holds,
  jsonEdits,
  oddPath,
  oddText,
  patience,
  pieces,
} from "../../../e2e/support/fuzz.js";
import { filePath } from "../../workspace/paths";
import { Clock } from "../clock";
import { MAX_HOST_CALLS_IN_FLIGHT } from "../host-calls";
import { resolveLimits } from "../limits";
import { Folder } from "./folder";
import { MESSAGE_PREFIX } from "./protocol";
import { startRun } from "./run";

const lineOf = (message) =>
  `\r\n${MESSAGE_PREFIX}${Buffer.from(JSON.stringify(message)).toString("base64")}\r\n`;
const EXIT = lineOf({ type: "exit", exitCode: 0 });

/** It answers the page's first message with `chunks`. */
function folderThatPrints(chunks) {
  const read = [];
  let print: (text: string) => void;
  async function spawn(_, { onOutput }) {
    print = onOutput;
    setImmediate(() => print(lineOf({ type: "ready" })));
    return { exit: new Promise(() => {}) };
  }
  const files = {
    makeFolder() {},
    read: (path) => read.push(path) && Uint8Array.of(1),
    write() {
      for (const chunk of chunks.splice(0)) print(chunk);
    },
  };
  const machine = {
    kind: { unsaved: [] },
    spawn,
    files,
    guard: (call) => call,
    gone: new AbortController().signal,
  };
  return { folder: new Folder(machine, "folder", {}, new Map(), () => {}), read };
}

async function run(chunks, act = vi.fn()) {
  const supervision = {
    limits: resolveLimits({ outputBytes: 40 }),
    host: { act },
    clock: new Clock(),
  };
  const { result } = await startRun(folderThatPrints(chunks).folder, { command: "" }, supervision);
  return { result, calls: act.mock.calls };
}

const message = fc.oneof(
  fc.record({
    type: fc.constant("output"),
    stream: fc.constantFrom("stdout", "stderr"),
    text: fc.oneof(oddText, fc.string({ unit: "binary" })),
  }),
  fc.record({
    type: fc.constant("host_call"),
    id: fc.nat(2),
    name: fc.oneof(fc.constant("act"), oddText),
    json: fc.oneof(fc.json({ maxDepth: 1 }), oddText),
  }),
  fc.constantFrom({ type: "exit", exitCode: 3 }, { type: "killed" }, { type: "ready" }),
);

test(
  "a run ends alike, and within its limit, however the terminal's text is split",
  patience,
  () => {
    const whole = message.map(lineOf);
    const line = fc.oneof(
      whole,
      fc.tuple(message, jsonEdits).map((each) => lineOf(damaged(...each))),
      damagedText(whole, ["\r", "\n", "=", MESSAGE_PREFIX, "\x1b[2K"]),
    );
    return holds(60, fc.array(line), cuts, async (lines, places) => {
      const text = lines.join("") + EXIT;
      const ending = await run([text]);
      expect(await run(pieces(text, places))).toEqual(ending);
      const { exitCode, stdout } = ending.result;
      expect(Number.isInteger(exitCode) && Buffer.byteLength(stdout) <= 40).toBe(true);
    });
  },
);

test("a scan makes the page read only paths of the sandbox's own workspace", patience, () => {
  const found = fc.constantFrom(null, { hash: "new", size: 1 }, { problem: "it is a link" });
  return holds(40, fc.array(fc.tuple(oddPath, found)), async (files) => {
    const { folder, read } = folderThatPrints([lineOf({ type: "scanned", files })]);
    const paths = [...(await folder.read()).keys()];
    expect(paths.map(filePath)).toEqual(paths);
    expect(paths.map((path) => `${folder.name}/${path}`)).toEqual(expect.arrayContaining(read));
  });
});

test("a flood of host calls reaches the page a few at a time, and all are made", async () => {
  const ids = Array.from({ length: 500 }, (_, id) => id);
  const calls = ids.map((id) => lineOf({ type: "host_call", id, name: "act", json: `${id}` }));
  const stop = new AbortController();
  const [made, atOnce] = [[], { now: 0, most: 0 }];
  async function act(id) {
    atOnce.most = Math.max(atOnce.most, ++atOnce.now);
    await new Promise(setImmediate);
    atOnce.now--;
    if (made.push(id) === ids.length) stop.abort();
  }
  const supervision = {
    limits: resolveLimits(),
    host: { act },
    clock: new Clock(),
    signal: stop.signal,
  };
  await startRun(folderThatPrints([calls.join("")]).folder, { command: "" }, supervision);
  expect([made, atOnce.most]).toEqual([ids, MAX_HOST_CALLS_IN_FLIGHT]);
});

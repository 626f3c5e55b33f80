import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { on } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { startNats } from "../../e2e/support/nats.js";
import { startInstantModel, INCREMENT as tool } from "../support/instant-model.js";
import { openPageModule } from "../support/page-module.js";
import { race, summarise } from "../support/race.js";

const CONVERSATIONS = 1000;
const FOLLOWERS = 100;
const STEPS = 20;
const ROUNDS = 5;

export const title = `one server with ${CONVERSATIONS} conversations and ${FOLLOWERS} followers`;

/** From Linux's own accounts. */
function useOf({ process: { pid }, folder }) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (name) => status.match(`${name}:\\s*(\\d+)`)[1] / 1000;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  const sizes = readdirSync(folder, { recursive: true }).map(
    (path) => statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0,
  );
  const disk = sizes.reduce((sum, size) => sum + size) / 1e6;
  return {
    memory: megabytes("VmRSS"),
    peak: megabytes("VmHWM"),
    cpuMs: (+user + +system) * 10,
    disk,
  };
}

/** Each has ten files of 4 kB, and a turn. */
async function fill(login, baseURL, count) {
  const { nats, openPlayground } = await import("../../dist/lib/assets/node.js");
  const tools = [{ ...tool, needsApproval: false, run: ({ n }) => n + 1 }];
  const playground = await openPlayground({
    model: { baseURL, name: "instant" },
    sync: nats(login),
    tools,
  });
  const ids = [];
  while (ids.length < count) {
    const files = Array.from({ length: 10 }, (_, n) => [
      `${n}.txt`,
      randomBytes(2000).toString("hex"),
    ]);
    const conversation = await playground.create({ files: Object.fromEntries(files) });
    await conversation.share();
    assert.equal((await conversation.send("Count.")).status, "done");
    ids.push(conversation.id);
  }
  await playground.close();
  return ids;
}

export async function measure(bench) {
  const [nats, model] = [
    await startNats(),
    await startInstantModel({ tool: tool.name, steps: STEPS }),
  ];
  const [login, { baseURL }] = [nats.writer, model];
  let followers;
  try {
    const empty = useOf(nats);
    const parts = Array.from({ length: 10 }, () => fill(login, baseURL, CONVERSATIONS / 10));
    const ids = (await Promise.all(parts)).flat();
    const filled = useOf(nats);

    const given = JSON.stringify({ count: FOLLOWERS, login: nats.reader, baseURL });
    followers = fork("bench/support/followers.js", [given]);
    const messages = on(followers, "message", { signal: AbortSignal.timeout(900_000) });
    await messages.next();
    const tab = await openPageModule(bench, "sharing");
    const visits = [];
    for (const id of ids.slice(0, ROUNDS)) {
      const { listed, count, opened } = await tab({
        action: "visit",
        baseURL,
        login,
        id,
        paths: [],
      });
      assert.deepEqual([listed, count], [CONVERSATIONS, 10]);
      visits.push(opened);
    }

    let cpuMs = 0;
    const step = (idsFor, isCounted) => async () => {
      const id = await tab({ action: "begin", baseURL, tool, login });
      followers.send({ ids: idsFor(id), awaited: id });
      await messages.next();
      const before = useOf(nats).cpuMs;
      const { elapsed } = await tab({ action: "count" });
      await messages.next();
      if (isCounted) cpuMs += useOf(nats).cpuMs - before;
      return elapsed / STEPS;
    };
    const { none, one, all } = await race(
      {
        none: step(() => ids),
        one: step((id) => [id, ...ids]),
        all: step((id) => [id], true),
      },
      ROUNDS,
    );
    const followed = useOf(nats);
    const baseline = { ...none, name: "none" };
    const rows = (unit, ...each) => each.map((row) => ({ ...row, unit }));
    return [
      ...rows(
        "MB",
        { name: "server's memory, empty", value: empty.memory },
        { name: "with the conversations", value: filled.memory },
        { name: "with the followers too", value: followed.memory },
        { name: "at its peak", value: followed.peak },
        { name: "disk", value: filled.disk },
      ),
      ...rows(
        "ms",
        {
          name: "a new device connects and lists",
          ...summarise(visits.map(({ listMs }) => listMs)),
        },
        { name: "it opens one", ...summarise(visits.map(({ ms }) => ms)) },
        { name: "a step that none of them follows", ...none },
        { name: "a step that one follows", ...one, baseline },
        { name: `a step that all ${FOLLOWERS} follow`, ...all, baseline },
        { name: "server's processor time for that step", value: cpuMs / (ROUNDS + 1) / STEPS },
      ),
      ...rows("kB", { name: "received to list and open", value: visits[0].bytes / 1000 }),
    ];
  } finally {
    followers?.kill("SIGKILL");
    model.close();
    await nats.close();
  }
}

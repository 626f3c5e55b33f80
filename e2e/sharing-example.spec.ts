// examples/sharing/start.js, with the real nats-server, and with a script where only the version matters.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { lacking } from "../scripts/extras.js";
import { freePort } from "./support/nats.js";

const test = base.extend({
  /** Resolves when it has printed its address, or has ended. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  start: async ({}, use, { outputDir }) => {
    const stops = [];
    await use(async (...flags) => {
      const args = ["examples/sharing/start.js", "--data", `${outputDir}/data`, ...flags];
      const child = spawn(process.execPath, args);
      const ended = once(child, "close");
      const run = { printed: "", stop: () => [child.kill(), ended][1] };
      stops.push(run.stop);
      await new Promise((resolve) => {
        ended.then(resolve);
        for (const stream of [child.stdout, child.stderr])
          stream.on("data", (text) => {
            run.printed += text;
            if (/^Data:/m.test(run.printed)) resolve();
          });
      });
      return Object.assign(run, { code: child.exitCode });
    });
    for (const stop of stops) await stop();
  },
});

test.skip(...lacking("POSIX"));

/** It prints the configuration that it was given. */
function serverOf(version) {
  const { outputDir } = test.info();
  mkdirSync(outputDir, { recursive: true });
  const script = `#!/bin/sh\n[ "$1" = --version ] && echo "nats-server: v${version}" || cat "$2"`;
  writeFileSync(`${outputDir}/${version}`, script, { mode: 0o700 });
  return ["--program", `${outputDir}/${version}`];
}

test("one command starts it, and it keeps its passwords and conversations", async ({ start }) => {
  test.skip(...lacking("NATS"));
  const { nats, openPlayground } = await import("fumehood");
  const flags = ["--try-old-version", "--max-bytes", "50MB", "--port", `${await freePort()}`];
  const first = await start(...flags);
  const join = (user) =>
    openPlayground({
      model: { baseURL: "http://127.0.0.1:1/v1", name: "unused" },
      sync: nats({
        servers: first.printed.match(/Address: +(\S+)/)[1],
        user,
        password: first.printed.match(`user ${user}, password (\\w{48})`)[1],
      }),
    });
  const hosts = [...first.printed.matchAll(/Listening for .* on (?:ws:\/\/)?(.*):/g)];
  expect(hosts.map(([, host]) => host)).toEqual(["127.0.0.1", "127.0.0.1"]);
  expect(statSync(test.info().outputPath("data/passwords.json")).mode & 0o777).toBe(0o600);
  const writer = await join("writer");
  const own = await writer.create({ files: { "a.txt": "kept" } });
  await own.share();
  await writer.close();
  await first.stop();

  await start(...flags);
  const reader = await join("reader");
  expect(await reader.checkServer()).toEqual({ canWrite: false });
  expect(await (await reader.open(own.id)).files.readText("a.txt")).toBe("kept");
  await reader.close();
});

test("a version before 2.10.23 needs a flag, and goes without sync_interval", async ({ start }) => {
  for (const version of ["2.9.30", "2.10.22"])
    expect(await start(...serverOf(version))).toMatchObject({
      code: 1,
      printed: expect.stringMatching(/older than 2.10.23.*--try-old-version/s),
    });
  expect(existsSync(test.info().outputPath("data"))).toBe(false);
  const { printed } = await start(...serverOf("2.10.22"), "--try-old-version");
  expect(printed).toContain("Keep nothing on it that matters");
  expect(printed).toContain("store_dir");
  expect(printed).not.toContain("sync_interval");
  for (const flags of [serverOf("2.10.23"), [...serverOf("2.11.0"), "--try-old-version"]])
    expect((await start(...flags)).printed).toContain("sync_interval: always");
});

test("a missing server and a bad flag each say what to do", async ({ start }) => {
  for (const [flags, message] of [
    [["--program", test.info().outputPath("none")], "nats-server was not found. Get 2.10.23"],
    [["--port", "http"], "--port takes a number"],
    [["--max-bytes", "lots"], "--max-bytes takes a size"],
    [["--host"], "The flags are --port"],
  ])
    expect(await start(...flags)).toMatchObject({
      code: 1,
      printed: expect.stringContaining(message),
    });
});

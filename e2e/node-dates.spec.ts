import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { lacking } from "../scripts/extras.js";
import { expect, test } from "./support/sandbox";

const code = readFileSync(new URL("support/local-time.js", import.meta.url), "utf8");

const inNode = (TZ) =>
  execFileSync(process.execPath, ["-e", code], { env: { TZ, LANG: "en_US" }, encoding: "utf8" });

const ZONES =
  "Australia/Sydney America/New_York Europe/London Australia/Lord_Howe America/Santiago Asia/Kolkata";

test.skip(...lacking("POSIX"));

for (const timezoneId of ZONES.split(" ")) {
  test.describe(timezoneId, () => {
    test.use({ timezoneId, locale: "en-US" });

    test("local time is Node's at every hour of a year, and in history", async ({ run }) => {
      expect(await run(code)).toMatchObject({ stdout: inNode(timezoneId), stderr: "" });
    });
  });
}

test("TZ chooses the zone, here one that skipped a day", async ({ runAll }) => {
  const [chosen, unknown] = await runAll([
    { command: "TZ=Pacific/Apia node a.js", files: { "a.js": code } },
    'process.env.TZ = "Nowhere"; new Date().getHours()',
  ]);
  expect(chosen).toMatchObject({ stdout: inNode("Pacific/Apia"), stderr: "" });
  expect(unknown.stderr).toMatch(/^RangeError: .*Nowhere/);
});

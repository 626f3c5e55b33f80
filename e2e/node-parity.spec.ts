import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lacking } from "../scripts/extras.js";
import { expect, test } from "./support/sandbox";

const FOLDER = join(import.meta.dirname, "node-scripts");
const ENVIRONMENT = { LANG: "en_US.UTF-8", TZ: "America/New_York" };

test.skip(...lacking("POSIX"));

test.use({ locale: "en-US", timezoneId: ENVIRONMENT.TZ });

/** A test report without its times, and without its errors, whose stacks and places differ. */
function outline(report: string): string {
  const lines = report.split("\n").filter((line) => /^ *[▶✔✖﹣ℹ>] (?!duration_ms)/.test(line));
  return lines.join("\n").replace(/ \([\d.]+ms\)/g, "");
}

for (const name of readdirSync(FOLDER)) {
  test(`${name}: the same as Node`, async ({ run }, { outputDir }) => {
    const script = join(FOLDER, name);
    const comparable = name.startsWith("test-") ? outline : String;
    mkdirSync(outputDir, { recursive: true });
    const env = { ...ENVIRONMENT, PATH: process.env.PATH };
    const options = { cwd: outputDir, env, encoding: "utf8" };
    const node = spawnSync(process.execPath, ["--test-reporter=spec", script], options);
    const sandbox = await run(readFileSync(script, "utf8"));
    // Also catches a script that fails early in both.
    expect([sandbox.stderr, node.stderr]).toEqual(["", ""]);
    expect(comparable(sandbox.stdout)).toBe(comparable(node.stdout));
    expect(sandbox.exitCode).toBe(node.status);
  });
}

import { tmpdir } from "node:os";
import { expect, test } from "@playwright/test";
import { lacking } from "../scripts/extras.js";
import { killTrial } from "./support/kill-trial.js";

test.skip(...lacking("POSIX"));

test("killing the browser loses no saved event or variable, and repeats no effect", async () => {
  test.slow();
  const result = await killTrial({ kills: 5, seed: 1, folder: tmpdir() });
  expect(result).toMatchObject({ lost: [], repeated: [], unusable: [], variablesLost: [] });
  expect(result.midCall).toBeGreaterThan(0);
});

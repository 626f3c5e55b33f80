import { expect, test } from "vitest";
import { Snapshot } from "../../workspace/snapshot";
import { protectCheck } from "./protect-check";

const WORK = { "sum.js": "wrong", "helpers.js": "compares" };
const CHECK = { "check.js": 'require("./sum"); require("./helpers")' };

test.each([
  ["is put back", {}, ["helpers.js"]],
  ["is put back if the check is hidden", { checkFiles: CHECK }, ["helpers.js"]],
  ["stays if the message names it", { message: "Mend helpers.js" }, []],
  ["stays if it is editable", { editable: ["helpers.js"] }, []],
])("a helper of the check %s", async (_, more, back) => {
  const empty = new Snapshot(() => Promise.reject());
  const start = await empty.with({ ...WORK, ...("checkFiles" in more ? {} : CHECK) });
  const end = await start.with({ "sum.js": "right", "helpers.js": "" });
  const given = { message: "Do it", checkCommand: "node check.js", ...more };
  const { files, restored } = await protectCheck(given, start, end);
  expect(restored).toEqual(back);
  expect(await files.readText("helpers.js")).toBe(back.length > 0 ? "compares" : "");
  expect(await files.readText("sum.js")).toBe("right");
});
